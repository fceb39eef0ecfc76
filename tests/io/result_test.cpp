#include <numeric>
#include <pugixml.hpp>

#include "decks.h"
#include "hdf5_files.h"
#include "neutral/io/summary.h"

namespace neutral::test {
namespace {

using Result = InScratchFolder;
using DensityFile = InScratchFolder;

constexpr const char* density_from_file = "regions.0.density={file='state.h5',dataset='/rho'}";

TEST_F(Result, HoldsWhatTheSolverFound) {
  const io::Deck deck = load(write("in/d.toml", small_deck), {"tallies.scores=['fluence','energy_deposition']"});
  io::run_deck(deck);
  EXPECT_EQ(listing(), (std::set<std::string>{"d.h5", "d.xdmf", "in"}));

  Solver solver(deck.problem, deck.run.options);
  solver.advance(infinity);
  const Reader result("d.h5");
  EXPECT_EQ(result.shape("/tallies/fluence/mean"), (Shape{3, 4}));
  EXPECT_EQ(result.values("/tallies/fluence/mean"), solver.tally(Score::fluence, Period::run).mean);
  EXPECT_EQ(result.values("/tallies/energy_deposition/std_err"),
            solver.tally(Score::energy_deposition, Period::run).std_err);
  EXPECT_EQ(result.values("/mesh/y"), deck.problem.mesh.y);
  EXPECT_EQ(result.values("/time/edges"), (std::vector{0.0, infinity}));
  EXPECT_FALSE(result.holds("/mesh/z"));
  EXPECT_FALSE(result.holds("/steps"));
  EXPECT_EQ(result.format_version(), 1);
  EXPECT_EQ(result.units("/tallies/fluence/mean"), "1/m^2");
  EXPECT_EQ(result.units("/mesh/x"), "m");
}

TEST_F(Result, HasErrorsOnlyWhereTheyAreKeptAndRatesArePerSecond) {
  write("d.toml", small_deck);
  for (const char* change : {"batches=1", "tallies.cell_errors=false"}) {
    io::run_deck(load("d.toml", {change, "sources.0.rate=5"}));
    const Reader result("d.h5");
    EXPECT_EQ(result.units("/tallies/energy_deposition/mean"), "eV/s");
    EXPECT_FALSE(result.holds("/tallies/energy_deposition/std_err"));
  }
}

TEST_F(Result, StepsAddUpToTheRun) {
  const io::RunRecord record = io::run_deck(load(NEUTRAL_DATA "/pulse.toml", {"particles=500"}));
  const Reader result("pulse.h5");
  EXPECT_EQ(result.shape("/steps/7/fluence/std_err"), (Shape{10, 20, 20}));
  EXPECT_EQ(result.values("/time/edges").back(), 5e-7);
  const auto total = [&result](const std::string& group) {
    const std::vector<double> cells = result.values(group + "/energy_deposition/mean");
    return std::accumulate(cells.begin(), cells.end(), 0.0);
  };
  for (int step = 1; step <= 7; ++step) {
    EXPECT_NEAR(total("/steps/" + std::to_string(step)) / record.steps.at(step - 1).totals.energy_deposition.mean, 1.0,
                1e-9);
  }
  EXPECT_NEAR(total("/tallies") / record.totals.energy_deposition.mean, 1.0, 1e-9);
}

TEST_F(Result, ItsDeckRepeatsTheRunFromAnotherFolder) {
  write("in/t.cs", "0.01 7\n1e8 3\n");
  io::run_deck(load(write("in/d.toml", small_deck),
                    {"materials.water.scatter=t.cs", "table_points=5", "seed=3", "output=first.h5"}));
  const Reader first("in/first.h5");
  io::run_deck(load(write("elsewhere/again.toml", first.deck())));
  const Reader again("again.h5");
  EXPECT_EQ(again.values("/tallies/energy_deposition/mean"), first.values("/tallies/energy_deposition/mean"));
  EXPECT_EQ(again.deck(), first.deck());
}

TEST_F(Result, NamesStayText) {
  const std::string name = "=é <&> \"x\", ..";
  const io::Deck deck = load(write("d.toml", small_deck), {"tallies.zones=[{name='" + name + "',scores=['fluence']}]",
                                                           "materials.l'eau.mass_ratio=6"});
  const io::RunRecord record = io::run_deck(deck);
  const Reader result("d.h5");
  EXPECT_EQ(result.values("/zones/" + name + "/fluence/mean").at(0), record.zones.at(0).tallies.at(0).total.mean);
  const Problem again = load(write("again.toml", result.deck())).problem;
  EXPECT_EQ(again.tallies.zones.at(0).name, name);
  EXPECT_EQ(again.materials.at(0).name, "l'eau");
  EXPECT_TRUE(has(io::to_json(io::run_tree(deck, record, 0.0)), R"("=é <&> \"x\", ..": {)"));
}

TEST_F(Result, TheManualsDeckRuns) {
  const std::string page = read(NEUTRAL_DATA "/../docs/deck.md");
  const std::size_t begin = page.find('\n', page.find("```toml"));
  const std::string deck = page.substr(begin, page.find("```", begin) - begin);
  EXPECT_GT(io::run_deck(load(write("d.toml", deck), {"particles=100"})).totals.energy_deposition.mean, 0.0);
}

TEST_F(Result, XdmfPointsAtDatasetsOfTheRightShape) {
  for (const auto& [name, reference] : {std::pair<std::string, std::string>{"a <&> b", "a <&> b.h5:"},
                                        {"12:30", "FILE:12:30.h5:"},
                                        {"été", "./été.h5:"}}) {
    io::run_deck(load(NEUTRAL_DATA "/pulse.toml",
                      {"particles=100", "output='" + std::filesystem::absolute(name).string() + ".h5'"}));
    const Reader result(name + ".h5");
    pugi::xml_document xdmf;
    ASSERT_TRUE(xdmf.load_file((name + ".xdmf").c_str()));
    const pugi::xml_node last = xdmf.select_node("/Xdmf/Domain/Grid[@CollectionType='Temporal']/Grid[7]").node();
    EXPECT_EQ(last.child("Time").attribute("Value").as_double(), 5e-7);
    EXPECT_STREQ(last.child("Topology").attribute("Dimensions").value(), "11 21 21");
    EXPECT_EQ(last.select_node("Attribute[@Name='step_fluence']/DataItem").node().text().get(),
              reference + "/steps/7/fluence/mean");
    EXPECT_EQ(last.select_nodes(".//DataItem").size(), 11U);
    for (const pugi::xpath_node& item : last.select_nodes(".//DataItem")) {
      std::string dimensions;
      for (const hsize_t size : result.shape(std::string(item.node().text().get()).substr(reference.size()))) {
        dimensions += (dimensions.empty() ? "" : " ") + std::to_string(size);
      }
      EXPECT_EQ(item.node().attribute("Dimensions").value(), dimensions);
    }
  }
}

TEST_F(DensityFile, GivesTheSameAnswerAsRegions) {
  write("d.toml", small_deck);
  std::vector<double> density(12, 1000.0);
  density[1] = 250.0;
  write_density("state.h5", {3, 4}, density);
  const io::RunRecord from_file = io::run_deck(load("d.toml", {density_from_file}));
  const io::RunRecord from_regions =
      io::run_deck(load("d.toml", {"regions.1={lower=[0.1,0],upper=[0.2,0.1],material='water',density=250}"}));
  EXPECT_EQ(from_file.collisions, from_regions.collisions);
  EXPECT_NEAR(from_file.totals.energy_deposition.mean / from_regions.totals.energy_deposition.mean, 1.0, 1e-12);
  EXPECT_NE(from_file.collisions, io::run_deck(load("d.toml")).collisions);
  // As a 3D code writes a 2D field.
  write_density("state.h5", {1, 3, 4}, density);
  EXPECT_EQ(io::run_deck(load("d.toml", {density_from_file})).collisions, from_file.collisions);
}

TEST_F(DensityFile, IsReadABlockAtATimeWhereverItsExtentsOfOneAre) {
  std::vector<double> values(12);
  std::iota(values.begin(), values.end(), 1.0);
  write("d.toml", small_deck);
  for (const Shape& shape : {Shape{3, 4}, Shape{1, 3, 4}, Shape{3, 4, 1}}) {
    write_density("state.h5", shape, values);
    const io::Deck flat = load("d.toml", {density_from_file});
    EXPECT_EQ(flat.cell_files.at(0).dataset.read({{1, 2}, {2, 2}}), (std::vector{7.0, 8.0, 11.0, 12.0}));
    const io::Deck thin =
        load("d.toml", {density_from_file, "mesh.y=[0,1]", "mesh.z=[0,1,2,3]", "sources.0.point=[0,0,0]",
                        "regions.0.lower=[0,0,0]", "regions.0.upper=[1,1,3]"});
    EXPECT_EQ(thin.cell_files.at(0).dataset.read({{2, 0, 1}, {1, 1, 2}}), (std::vector{10.0, 11.0}));
  }
}

TEST_F(DensityFile, MayShapeASourceByCellAndNotByVolume) {
  // In void, a beam along x from a cell of column i flies 0.4 - 0.1 (i + 1/2) in the mean, and stays in its row.
  std::vector<double> weights(12);
  weights[0] = 1.0;
  weights[4 + 3] = 3.0;
  write_density("state.h5", {3, 4}, weights);
  const io::RunRecord record = io::run_deck(
      load(write("d.toml", replaced(small_deck, "point = [0.05, 0.05]", "shape = {file='state.h5',dataset='rho'}")),
           {"regions=[]", "sources.0.direction=[1,0,0]", "sources.0.neutrons=8", "particles=1e4"}));
  // A flight's deviation is 0.133 m, so 4 standard errors are 0.0054 m.
  EXPECT_NEAR(record.totals.track_length.mean / 8, (0.35 + 3 * 0.05) / 4, 0.0054);
  EXPECT_NEAR(record.totals.leakage.mean, 8.0, 1e-10);
}

TEST_F(Result, AHostsDeckMayLeaveShapesAndMixturesToIt) {
  write("d.toml",
        replaced(replaced(small_deck, "point = [0.05, 0.05]", "shape = 'host'"), "capture", "mixes = true\ncapture"));
  Solver solver = io::make_solver(io::read_deck("d.toml", {}, {.hosted = true}));
  solver.set_source(0, std::vector<double>(12, 0.5), Per::cell);
  const StepReport report = solver.advance(1e-7);
  EXPECT_NEAR(report.weight.born, 6.0, 1e-10);
  std::vector<double> heat(12);
  solver.add_energy_deposition("water", heat);
  EXPECT_NEAR(std::reduce(heat.begin(), heat.end()) / report.totals.energy_deposition.mean, 1.0, 1e-10);
  EXPECT_TRUE(has(refusal([] { io::read_deck("d.toml", {io::parse_set("restart=x", "d.toml")}, {.hosted = true}); }),
                  "A host calls"));
}

TEST_F(DensityFile, MayBeVirtualIfItsPartsAreThere) {
  write("in/d.toml", small_deck);
  write_density("in/part.h5", {3, 4}, std::vector<double>(12, 1000.0));
  const Shape shape{3, 4};
  const hid_t file = H5Fcreate("in/state.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t space = H5Screate_simple(2, shape.data(), nullptr);
  const hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_virtual(storage, space, "part.h5", "rho", space);
  const hid_t dataset = H5Dcreate2(file, "rho", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, storage, H5P_DEFAULT);
  for (const hid_t id : {dataset, storage, space, file}) H5Idec_ref(id);
  EXPECT_EQ(io::run_deck(load("in/d.toml", {density_from_file})).collisions,
            io::run_deck(load("in/d.toml")).collisions);
  std::filesystem::remove("in/part.h5");
  EXPECT_TRUE(has(refusal([] { load("in/d.toml", {density_from_file}); }), "its part \"part.h5\" cannot be read"));
}

TEST_F(DensityFile, IsCheckedInFullWithoutARun) {
  write("d.toml", replaced(small_deck, "1000.0", "{ file = 'state.h5', dataset = '/rho' }"));
  const auto checking = [](const Strings& changes) {
    return refusal([&] { io::check_deck(load("d.toml", changes)); });
  };
  EXPECT_TRUE(has(checking({}), "d.toml:12: regions.0.density.file: cannot read"));
  write("state.h5", "text");
  EXPECT_TRUE(has(checking({}), "not an HDF5 file"));
  std::vector<double> density(12, 1.0);
  write_density("state.h5", {4, 3}, density);
  EXPECT_TRUE(
      has(checking({}), "has the shape [4][3], but the mesh needs [3][4], in the order [y][x]. It is transposed"));
  for (const auto& [shape, cause] : {std::pair{Shape{12}, "flat list"}, {{4, 5}, "corners"}, {{7, 8}, "ghost cells"}}) {
    write_density("state.h5", shape, {});
    EXPECT_TRUE(has(checking({}), cause));
  }
  write_density("state.h5", {3, 4}, {});
  EXPECT_TRUE(has(checking({}), "no values were ever written"));
  write_density("state.h5", {3, 4}, density, "g cm^-3");
  EXPECT_TRUE(has(checking({}), "its units are \"g cm^-3\", but must be kg/m^3"));
  write_density("state.h5", {3, 4}, density);
  EXPECT_TRUE(has(checking({"regions.0.density.dataset=/other"}), "has no \"other\". It holds rho"));
  EXPECT_TRUE(has(checking({"regions.0.density.dataset=/"}), "is a group, which holds rho"));
  EXPECT_TRUE(has(checking({"output=state.h5"}), "this run reads that file"));
  EXPECT_EQ(checking({}), "nothing was refused");
  density[6] = -2.5;
  write_density("state.h5", {3, 4}, density);
  EXPECT_TRUE(has(checking({}), "d.toml:12: regions.0.density: "));
  EXPECT_TRUE(has(checking({}), "-2.5"));
  EXPECT_EQ(listing(), (std::set<std::string>{"d.toml", "state.h5"}));
}

}  // namespace
}  // namespace neutral::test
