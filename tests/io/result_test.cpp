#include <hdf5.h>

#include <numeric>
#include <pugixml.hpp>

#include "decks.h"
#include "neutral/io/summary.h"

namespace neutral::test {
namespace {

using Result = InScratchFolder;
using DensityFile = InScratchFolder;
using Shape = std::vector<hsize_t>;

/// Reads a result with HDF5 alone.
class Reader {
 public:
  explicit Reader(const std::string& file) : file_(open(file)) {}
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() {
    H5Tclose(text_type_);
    H5Fclose(file_);
  }

  [[nodiscard]] bool holds(const std::string& name) const { return H5Lexists(file_, name.c_str(), H5P_DEFAULT) > 0; }
  [[nodiscard]] Shape shape(const std::string& name) const {
    const hid_t space = H5Dget_space(dataset(name));
    Shape sizes(std::max(H5Sget_simple_extent_ndims(space), 0));
    H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
    H5Sclose(space);
    return sizes;
  }
  [[nodiscard]] std::vector<double> values(const std::string& name) const {
    const Shape sizes = shape(name);
    std::vector<double> numbers(std::accumulate(sizes.begin(), sizes.end(), hsize_t{1}, std::multiplies{}));
    EXPECT_GE(H5Dread(dataset(name), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers.data()), 0) << name;
    return numbers;
  }
  [[nodiscard]] std::string deck() const {
    char* text = nullptr;
    H5Dread(dataset("/deck"), text_type_, H5S_ALL, H5S_ALL, H5P_DEFAULT, &text);
    return take(text);
  }
  [[nodiscard]] std::string units(const char* name) const {
    char* text = nullptr;
    H5Aread(H5Aopen_by_name(file_, name, "units", H5P_DEFAULT, H5P_DEFAULT), text_type_, &text);
    return take(text);
  }
  [[nodiscard]] int format_version() const {
    int version = 0;
    H5Aread(H5Aopen(file_, "format_version", H5P_DEFAULT), H5T_NATIVE_INT, &version);
    return version;
  }

 private:
  /// Closing the file then closes all that was opened in it.
  static hid_t open(const std::string& file) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    const hid_t id = H5Fopen(file.c_str(), H5F_ACC_RDONLY, access);
    H5Pclose(access);
    return id;
  }
  static hid_t make_text_type() {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    return type;
  }
  static std::string take(char* text) {
    std::string copy = text != nullptr ? text : "";
    H5free_memory(text);
    return copy;
  }
  [[nodiscard]] hid_t dataset(const std::string& name) const { return H5Dopen2(file_, name.c_str(), H5P_DEFAULT); }

  hid_t file_;
  hid_t text_type_ = make_text_type();
};

/// Writes /rho compressed, as big-endian float32. With no values it is only made.
void write_density(const char* name, const Shape& shape, const std::vector<double>& values,
                   const char* units = "kg/m^3") {
  const hid_t file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t space = H5Screate_simple(static_cast<int>(shape.size()), shape.data(), nullptr);
  const hid_t storage = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_chunk(storage, static_cast<int>(shape.size()), shape.data());
  H5Pset_deflate(storage, 1);
  const hid_t dataset = H5Dcreate2(file, "rho", H5T_IEEE_F32BE, space, H5P_DEFAULT, storage, H5P_DEFAULT);
  ASSERT_TRUE(values.empty() ||
              H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0);
  const hid_t text = H5Tcopy(H5T_C_S1);
  H5Tset_size(text, H5T_VARIABLE);
  const hid_t scalar = H5Screate(H5S_SCALAR);
  const hid_t attribute = H5Acreate2(dataset, "units", text, scalar, H5P_DEFAULT, H5P_DEFAULT);
  ASSERT_GE(H5Awrite(attribute, text, &units), 0);
  for (const hid_t id : {attribute, scalar, text, dataset, storage, space, file}) H5Idec_ref(id);
}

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
