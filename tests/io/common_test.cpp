#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "decks.h"
#include "fuzz/targets.h"
#include "neutral/io/agreement.h"
#include "neutral/io/csv.h"
#include "neutral/io/program.h"
#include "neutral/io/staged_file.h"
#include "neutral/io/sweep.h"
#include "neutral/io/text.h"

namespace neutral::test {
namespace {

using namespace io;
using Files = InScratchFolder;

TEST(Text, ReadsNumbersInCAndFortranForms) {
  for (const char* text : {"500", "5e2", "+500.", "5.0D+02", "5d2", ".5E3"})
    EXPECT_EQ(parse_number(text), 500.0) << text;
  for (const char* text : {"", "+", "5,0", "5 0", "5e", "5m", "+-5", "0x10", "1e999"}) {
    EXPECT_FALSE(parse_number(text)) << text;
  }
}

TEST(Text, SuggestsOnlyLikelySpellings) {
  const Names names{"centre", "radius", "energy", "energy_floor"};
  EXPECT_TRUE(has(suggestion("center", names), "\"centre\""));
  EXPECT_TRUE(has(suggestion("RADIUS", names), "\"radius\""));
  EXPECT_TRUE(has(suggestion("energy_ev", names), "\"energy\""));
  EXPECT_EQ(suggestion("colour", names), "");
}

TEST(Overrides, VarySplitsOnlyAtOuterCommas) {
  const auto values = parse_vary(R"(k=1e3, [1,2],{a=1,b=2},"x,y",events-sorted,2024-01-01)", "deck.toml");
  Strings found;
  for (const Override& value : values) found.push_back(describe(value.value));
  EXPECT_EQ(found, (Strings{"1000", "a list of 2", "a table", "\"x,y\"", "\"events-sorted\"", "\"2024-01-01\""}));
  EXPECT_TRUE(has(refusal([] { parse_vary("k=1,,2", ""); }), "k: has an empty value"));
  EXPECT_TRUE(has(refusal([] { parse_set("k", ""); }), "KEY=VALUE"));
  EXPECT_TRUE(has(refusal([] { parse_set("k=[1,", ""); }), "not valid TOML"));
}

TEST(Overrides, AreReadAsPeopleAndScriptsTypeThem) {
  const auto set = [](const char* argument) {
    const Override change = parse_set(argument, "");
    return change.key + ' ' + to_toml(Value::Members{{"v", change.value}});
  };
  EXPECT_EQ(set(" sources[0].point = [.5, 1.D0]\r"), set("sources.0.point=[0.5,1.0]"));
  EXPECT_EQ(set("k=True"), set("k=true"));
  EXPECT_EQ(set("k=09007199254740993"), set("k=9007199254740993"));
  EXPECT_EQ(parse_set(R"(materials."a[1]".capture=1)", "").key, R"(materials."a[1]".capture)");
  EXPECT_EQ(describe(parse_set("k=2\nother=1", "").value), R"("2\nother=1")");
  EXPECT_TRUE(has(refusal([] { parse_set("k=[2]\nother=1", ""); }), "more than one value"));
  EXPECT_EQ(parse_vary(R"(k=l'eau,"a\",b",d'or)", "").size(), 3U);
}

TEST(Text, AnExcerptIsOneLineOfWholeLetters) {
  EXPECT_EQ(excerpt("a\tb\x1b[2J"), R"("a\tb\x1b[2J")");
  std::string word = "x";
  for (int letter = 0; letter < 200; ++letter) word += "é";
  EXPECT_TRUE(excerpt(word).ends_with("éé...\""));
  EXPECT_LT(excerpt(word).size(), 130U);
}

TEST_F(Files, TheFuzzersInputsAreReadOrRefused) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(NEUTRAL_DATA "/../tests/fuzz/inputs")) {
    const std::string name = entry.path().filename().string();
    EXPECT_NO_THROW(fuzz::try_parser(name.substr(0, name.find('-')), read(entry.path()), "input")) << name;
    ++count;
  }
  EXPECT_GT(count, 0);
}

TEST(Csv, KeepsTextAsText) {
  EXPECT_EQ(csv_line({"a", "-1e3", "[1,2]", "say \"x\"", "=A1", ""}), "a,-1e3,\"[1,2]\",\"say \"\"x\"\"\",'=A1,\n");
}

TEST(Progress, TellsTheTimeLeft) {
  EXPECT_EQ(progress_line(0.25, 10.0, "step 1"), "[######------------------]  25%  30 s left  step 1");
  EXPECT_TRUE(has(progress_line(0.5, 600.0, ""), "10 min left"));
  EXPECT_FALSE(has(progress_line(0.0, 1.0, ""), "left"));
}

TEST_F(Files, AStagedFileReplacesTheOldOneOnlyWhenCommitted) {
  write("out", "old");
  StagedFile("out", {}, {}, "").write("abandoned");
  EXPECT_EQ(read("out"), "old");
  std::filesystem::create_symlink("out", "link");
  StagedFile file("link", {}, {}, "");
  file.write("new");
  EXPECT_EQ(read("out"), "old");
  StagedFile::commit({&file});
  EXPECT_EQ(read("out"), "new");
  EXPECT_EQ(listing(), (std::set<std::string>{"link", "out"}));
}

TEST_F(Files, AStagedFileKeepsTheOldOnesPermissions) {
  using std::filesystem::perms;
  std::filesystem::permissions(write("out", "old"), perms::owner_read | perms::owner_write);
  StagedFile file("out", {}, {}, "");
  StagedFile::commit({&file});
  EXPECT_EQ(std::filesystem::status("out").permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(Files, WhatAKilledProcessLeavesIsRemovedByTheNext) {
  write("out", "old");
  StagedFile live("other", {}, {}, "");
  live.write("kept");
  for (int kills = 0; kills < 3; ++kills) {
    const pid_t child = fork();
    if (child == 0) {
      const StagedFile file("out", {}, {}, "");
      file.write("half");
      static_cast<void>(raise(SIGKILL));
    }
    ASSERT_EQ(waitpid(child, nullptr, 0), child);
    EXPECT_EQ(listing().size(), 3U);
  }
  // Another machine's locks may not show, so only age tells that its file is abandoned.
  write(".neutral-elsewhere-1.tmp", "");
  std::filesystem::last_write_time(write(".neutral-elsewhere-2.tmp", ""),
                                   std::filesystem::file_time_type::clock::now() - std::chrono::days(31));
  StagedFile("next", {}, {}, "").write("");
  StagedFile::commit({&live});
  EXPECT_EQ(listing(), (std::set<std::string>{".neutral-elsewhere-1.tmp", "other", "out"}));
  EXPECT_EQ(read("out") + read("other"), "oldkept");
}

TEST_F(Files, AStagedFileRefusesInputsAndFolders) {
  write("folder/input", "");
  std::filesystem::create_hard_link("folder/input", "alias");
  const auto staging = [](const char* name) { return refusal([=] { StagedFile(name, {"folder/input"}, {}, ""); }); };
  EXPECT_TRUE(has(staging("alias"), "this run reads that file"));
  EXPECT_TRUE(has(staging("folder/../folder/input"), "this run reads that file"));
  EXPECT_TRUE(has(staging("folder"), "not a file"));
  EXPECT_TRUE(has(staging("missing/out"), "its folder does not exist"));
  EXPECT_TRUE(has(staging("alias/out"), "Not a directory"));
  EXPECT_TRUE(has(staging(""), "cannot write"));
}

TEST_F(Files, TablesAreReadAsPeopleSaveThem) {
  for (const char* text : {"1 20\n1e4 3.5\n", "\357\273\2771 20\r\n1e4 3.5", "1\t20\r\r1.0D+04\t3.5\r",
                           "Iron 56\nE (eV),barns\n1,20\n,\n1e4,3.5\n", "235U capture\n\"1\";\"20\"\n\"1e4\";\"3.5\"\n",
                           "# note\n 1 20 // first\n+1E+04 3.5 # last\n",
                           "26056 Fe capture, up to 20 MeV\n 1.000000+0 2.000000+1\n1.0+004 35.0-1 ! ENDF\n",
                           "% E in eV (the source had MeV)\n1\u00A020\n1e4 35e\u22121\n",
                           "# converted from MeV\nÉnergie;Section\n1;20\n1,00E+04;3,5\n",
                           "Neutron energy\n1.0, 20;\n1e4, 3.5;\n", "T = 293.6\n-----\n1 20\n1e4 3.5"}) {
    const Table table = read_table(write("t.cs", text));
    EXPECT_EQ(table.energy_ev, (std::vector{1.0, 1e4})) << text;
    EXPECT_EQ(table.barns, (std::vector{20.0, 3.5})) << text;
  }
}

TEST_F(Files, ABadTableIsRefusedAtItsLine) {
  for (const Fault& fault : {Fault{"3 30", "1.5 30", "t.cs:3: energy", "is 1.5 eV, after 2 eV"},
                             {"2 20", "2 -20", "t.cs:2: cross section", "\"-20\""},
                             {"1 10", "nan 10", "t.cs:1: energy", "finite"},
                             {"1 10", "1.O 10", "t.cs:1: energy", "\"1.O\""},
                             {"2 20", "2,5 20,5", "t.cs:2", "comma"},
                             {"2 20", "2.000;20,5", "t.cs:2: cross section", "both commas and points"},
                             {"1 10", "O.1 10", "t.cs:1: energy", "\"O.1\""},
                             {"1 10", "NA,10", "t.cs:1: energy", "\"NA\""},
                             {"1 10", "about 1 10", "t.cs:1", "two numbers"},
                             {"1 10", "1\tnot known", "t.cs:1", "two numbers"},
                             {"2 20", "#DIV/0!,20", "t.cs:2: energy", "#DIV/0!"},
                             {"1 10", "# E/keV  barns\n1 10", "t.cs:1", "must be in eV"},
                             {"1 10", "Energy,Sigma\nMeV,b\n1 10", "t.cs:2", "must be in eV"},
                             {"1 10", "E (eV), sigma (mb)\n1 10", "t.cs:1", "must be in barns"},
                             {"1 10", "Sigma (b)\tEnergy (eV)\n1 10", "t.cs:1", "energy must come first"},
                             {"1 10", "barns,energy\n1 10", "t.cs:1", "energy must come first"},
                             {"1 10", "# barns energy\n1 10", "t.cs:1", "energy must come first"},
                             {"2 20", "2", "t.cs:2", "two numbers"},
                             {"1 10", "E (MeV) barns\n1 10", "t.cs:1", "must be in eV"},
                             {"2 20\n3 30\n", "", "t.cs: ", "at least 2"}}) {
    const std::string message =
        refusal([&] { read_table(write("t.cs", replaced("1 10\n2 20\n3 30\n", fault.from, fault.to))); });
    EXPECT_TRUE(has(message, fault.place));
    EXPECT_TRUE(has(message, fault.reason));
  }
  EXPECT_TRUE(has(refusal([] { read_table(write("t.cs", std::string("\377\3761\0 \0", 6))); }), "UTF-16"));
  EXPECT_TRUE(has(refusal([] { read_table(write("t.cs", "1 2 3"), TableOf::factors); }), "and a factor"));
}

Verdict verdict(std::int64_t events, std::int64_t more_events, double change) {
  const Answer reference{1'000'000, events, 0, {{Score::energy_deposition, {1.0, 0.5}}}};
  return compare(reference, {1'000'000, events + more_events, 0, {{Score::energy_deposition, {1.0, 0.5 + change}}}})
      .verdict;
}

TEST(SweepAnswers, OnlyALargeRunMayHaveAStrayHistory) {
  EXPECT_EQ(verdict(1000, 0, 9e-7), Verdict::same);
  EXPECT_EQ(verdict(1000, 0, 2e-6), Verdict::different);
  EXPECT_EQ(verdict(1000, 0, std::nan("")), Verdict::different);
  EXPECT_EQ(verdict(5'000'000, 1, 0.0), Verdict::different);
  EXPECT_EQ(verdict(5'000'000'000, 5000, 1e-5), Verdict::close);
  EXPECT_EQ(verdict(5'000'000'000, 0, 1e-5), Verdict::different);
  EXPECT_EQ(verdict(5'000'000'000, 5000, 1e-3), Verdict::different);
  EXPECT_EQ(verdict(5'000'000'000, 5'000'000, 1e-5), Verdict::different);
}

TEST(SweepAnswers, RowsGiveMedianSpreadAndRate) {
  SweepRow row;
  row.seconds = {9.0, 1.0, 2.0};
  row.facets = 6;
  row.collisions = 4;
  EXPECT_EQ(row.median_seconds(), 2.0);
  EXPECT_EQ(row.spread(), 4.0);
  EXPECT_EQ(row.events_per_second(), 5.0);
  row.seconds.push_back(3.0);
  EXPECT_EQ(row.median_seconds(), 2.5);
}

}  // namespace
}  // namespace neutral::test
