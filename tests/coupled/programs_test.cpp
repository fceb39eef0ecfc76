// neutral-hydro and neutral-diffusion, from the deck to the result.

#include <cmath>
#include <numbers>

#include "runs.h"

namespace neutral::test {
namespace {

constexpr const char* sod = R"([mesh]
x = { from = 0.0, to = 1.0, cells = 200 }
y = [0.0, 1.0]
[materials.air]
gamma = 1.4
[[regions]]
material = "air"
density = 0.125
pressure = 0.1
[[regions]]
lower = [0.0, 0.0]
upper = [0.5, 1.0]
material = "air"
density = 1.0
energy = 2.5
[time]
end = 0.2
)";

constexpr const char* two_slabs = R"([mesh]
x = { from = 0.0, to = 1.0, cells = 10 }
y = [0.0, 1.0]
[boundary]
x_min = { temperature = 1.0 }
x_max = { temperature = 0.0 }
[materials]
good = { conductivity = 1.0, heat_capacity = 1.0 }
poor = { conductivity = 0.1, heat_capacity = 2.0 }
[[regions]]
material = "poor"
density = 2.0
temperature = 0.0
[[regions]]
lower = [0.0, 0.0]
upper = [0.5, 1.0]
material = "good"
density = 1.0
temperature = 1.0
)";

// The second box holds the centres of cells 2 to 4 along x, but the lower-left corners of 3 to 5.
constexpr const char* boxes =
    "problem_0 density=0.125 energy=2.0 temperature=0 xpos=0.0 ypos=0.0 width=1.0 height=1.0\n"
    "problem_1 height=1.0 width=0.3 ypos=0.0 xpos=0.22 temperature=8 energy=2.5 density=1.0\n"
    "nx 10\nny 4\niterations 7\ndt 0.02\nvisit_dump 0\n";
constexpr const char* arch = "width 2.0 // m\nheight 1.0\ndepth 1.0\nmax_dt 1.0e-2\nsim_end 10\n";

class HydroProgram : public InScratchFolder {};
class DiffusionProgram : public InScratchFolder {};

TEST_F(HydroProgram, SolvesSodsTube) {
  const Finished summary = run("hydro", write("d.toml", sod));
  EXPECT_EQ(dataset("d.h5", "/time/edges"), (std::vector{0.0, 0.2}));
  // Between the contact and the shock, from the exact solution; 200 cells resolve it to 1%.
  EXPECT_NEAR(dataset("d.h5", "/fields/density").at(154), 0.2655737, 0.003);
  EXPECT_NEAR(dataset("d.h5", "/fields/pressure").at(154), 0.3031302, 0.003);
  EXPECT_NEAR(dataset("d.h5", "/fields/velocity_x").at(154), 0.9274526, 0.009);
  EXPECT_NEAR(summary["/ledger/mass/end"], 0.5625, 1e-13);
  EXPECT_NEAR(summary["/ledger/energy/end"], 1.375, 1e-13);
  EXPECT_NEAR(summary["/momentum/x"], 0.9 * 0.2, 1e-13);
  EXPECT_GT(summary["/solve_seconds"], 0.0);
  EXPECT_TRUE(has(read("d.xdmf"), "d.h5:/fields/pressure"));
}

TEST_F(HydroProgram, AccountsForHeatingAndOutflowInThreeDimensions) {
  const Finished summary = run("hydro", write("d.toml", sod),
                               {"mesh.x.cells=20", "mesh.z=[0,0.5,2]", "materials.oil={gamma=3,p_infinity=1}",
                                "regions.1={material='oil',density=2,pressure=0.1,velocity=[1,0,0],heating=3}",
                                "regions.1.sphere={centre=[1,0.5,0.25],radius=0.3}", "boundary.x_max=outflow",
                                "time={step=0.05,steps=5}", "write_every=2"});
  // The sphere holds the centres of 6 cells of 0.025 m^3.
  EXPECT_NEAR(summary["/ledger/energy/heating"], 3.0 * 0.15 * 0.25, 1e-14);
  EXPECT_GT(summary["/ledger/mass/flowed_out"], 0.05);
  EXPECT_NEAR(summary["/ledger/mass/imbalance"], 0.0, 1e-14);
  EXPECT_NEAR(summary["/ledger/energy/imbalance"], 0.0, 1e-14);
  EXPECT_EQ(dataset("d.h5", "/steps/0/fraction_oil").at(14), 1.0);
  EXPECT_EQ(dataset("d.h5", "/steps/0/fraction_oil").at(13), 0.0);
  for (const char* frame : {"/steps/0/", "/steps/2/", "/steps/4/", "/fields/"}) {
    EXPECT_TRUE(has(read("d.xdmf"), frame + std::string("velocity_z")));
  }
}

TEST_F(HydroProgram, ReadsFlowsDecks) {
  write("arch.params", arch);
  const Finished summary = run("hydro", write("d.params", boxes), {"visit_dump=1"});
  EXPECT_EQ(summary["/cycles"], 7);
  EXPECT_NEAR(summary["/steps/6/time"], 0.07, 1e-15);  // max_dt is below the stable step
  EXPECT_TRUE(has(summary.out, "arch.params"));
  const std::vector<double> density = dataset("d.h5", "/steps/0/density");
  for (int i = 0; i < 10; ++i) EXPECT_EQ(density.at(i), i >= 2 && i <= 4 ? 1.0 : 0.125) << i;
  EXPECT_NEAR(summary["/ledger/energy/end"], 2.0 * (0.3 * 2.5 + 0.7 * 0.25), 1e-14);

  // The result holds a TOML deck that means the same.
  run("hydro", write("again.toml", text_dataset("d.h5", "/deck")));
  EXPECT_EQ(dataset("again.h5", "/fields/density"), dataset("d.h5", "/fields/density"));

  EXPECT_EQ(run("hydro", "d.params", {"sim_end=0.025"})["/steps/0/time"], 0.025);
}

TEST_F(HydroProgram, RefusesBadDecks) {
  expect_refusals("hydro", write("d.toml", sod),
                  {{{"materials.air.gamma=1"}, "materials.air.gamma: is 1, but must be above 1"},
                   {{"materials.air.gama=2"}, "Did you mean \"gamma\"?"},
                   {{"regions.0.density=0"}, "regions.0.density: is 0, but must be above 0"},
                   {{"regions.0.pressure=-1"}, "d.toml:6: regions.0: cell (100, 0, 0) starts at a pressure of -1 Pa"},
                   {{"regions.0.energy=1"}, "cannot stand beside"},
                   {{"regions.0.velocity=[1,2,3]"}, "a list of 2 values"},
                   {{"regions.0.velocity=[nan,0]"}, "regions.0.velocity.0: is nan"},
                   {{"regions.0.material=steel"}, "must be air or void"},
                   {{"regions.0.material=void"}, "cell (100, 0, 0) is void"},
                   {{"regions.1.upper=[0,1]"}, "regions.1.upper: the box runs from 0 to 0"},
                   {{"boundary.z_min=outflow"}, "a mesh without z has no such face"},
                   {{"boundary.x_min=vacuum"}, "must be reflective or outflow"},
                   {{"mesh.y=[1,0]"}, "mesh.y: edge 1 is 0, after 1"},
                   {{"mesh.x.cells=1e7", "mesh.y={from=0,to=1,cells=1e4}"}, "of memory"},
                   {{"time.step=1"}, "cannot stand beside"},
                   {{"courant=2"}, "run.courant"},
                   {{"threads=0"}, "run.threads"},
                   {{"output=d.toml"}, "run.output"}});
  expect_refusals("hydro", write("d.params", boxes),
                  {{{"problem_0.width=0.9"}, "none holds the centre of cell (9, 0, 0)"},
                   {{"problem_1.energy=-1"}, "problem_1.energy: is -1"},
                   {{"iterations=0.5"}, "iterations: is 0.5"}});
}

TEST_F(DiffusionProgram, FindsTheSteadyStateOfTwoSlabs) {
  const Finished summary = run("diffusion", write("d.toml", two_slabs));
  // Resistances in series are exact on any mesh.
  EXPECT_NEAR(summary["/conducted_in_by_face/x_min"], 2.0 / 11.0, 1e-8);
  EXPECT_NEAR(dataset("d.h5", "/fields/temperature").at(4), 1.0 - 0.45 * 2.0 / 11.0, 1e-8);

  const Finished heated = run("diffusion", "d.toml", {"regions.1.heating=4", "boundary.x_min=insulated"});
  EXPECT_NEAR(heated["/ledger/energy/conducted_in"], -2.0, 1e-13);
}

TEST_F(DiffusionProgram, DampsACosineFromAFile) {
  constexpr int cells = 32;
  const auto mode = [](int cell) {
    const auto centre = [](int index) { return std::numbers::pi * (index + 0.5) / cells; };
    return std::cos(centre(cell % cells)) * std::cos(2.0 * centre(cell / cells));
  };
  std::vector<double> start(cells * cells);
  for (int cell = 0; cell < cells * cells; ++cell) start[cell] = 1.0 + mode(cell);
  write_dataset("start.h5", "/T", start, {cells, cells});
  const Strings changes{"mesh.x.cells=32", "mesh.y={from=0,to=1,cells=32}", "boundary={}", "time={step=1e-3,steps=20}",
                        "regions=[{material='good',density=1,temperature={file='start.h5',dataset='/T'}}]"};
  run("diffusion", write("d.toml", two_slabs), changes);
  // The mode is an eigenvector of the five-point operator, so this is (1 + eigenvalue x step)^-20.
  const std::vector<double> end = dataset("d.h5", "/fields/temperature");
  for (int cell = 0; cell < cells * cells; ++cell) ASSERT_NEAR(end.at(cell), 1.0 + 0.3825808416 * mode(cell), 1e-8);

  start[33] = -1.0;
  write_dataset("start.h5", "/T", start, {cells, cells});
  expect_refusals("diffusion", "d.toml", {{changes, "regions.0.temperature: is -1 in cell (1, 1, 0)"}});
}

TEST_F(DiffusionProgram, ReadsHotsDecks) {
  write("arch.params", arch);
  write("d.params", std::string(boxes) + "conductivity 1\nheat_capacity 3\nmax_inners 1000\n");
  const Finished summary = run("diffusion", "d.params");
  EXPECT_NEAR(summary["/steps/6/time"], 0.14, 1e-15);  // by dt, and not by max_dt
  EXPECT_NEAR(summary["/ledger/energy/end"], 2.0 * 0.3 * 3.0 * 8.0, 1e-13);

  run("diffusion", "d.params", {"sim_end=0.05"});
  EXPECT_EQ(dataset("d.h5", "/time/edges"), (std::vector{0.0, 0.02, 0.04, 0.05}));
  run("diffusion", "d.params", {"dt=1e9", "sim_end=1e10"});
  EXPECT_NEAR(dataset("d.h5", "/fields/temperature").at(0), 0.3 * 8.0 / (0.3 + 0.7 * 0.125), 1e-8);

  expect_refusals("diffusion", "d.params",
                  {{{"problem_0.height=0.5"}, "none holds the centre of cell (0, 2, 0)"},
                   {{"problem_1.density=0"}, "problem_1.density: is 0"},
                   {{"heat_capacity=0"}, "heat_capacity: is 0"},
                   {{"max_inners=0"}, "max_inners: is 0"}});
}

TEST_F(DiffusionProgram, FailsIfASolveDoesNotConvergeAndKeepsTheOldResult) {
  write("d.h5", "old");
  const Finished finished = start("diffusion", {"run", write("d.toml", two_slabs), "--max-iterations", "1", "--set",
                                                "mesh.x.cells=64", "--set", "mesh.y={from=0,to=1,cells=64}"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_TRUE(has(finished.err, "neutral-diffusion: d.toml: step 1 failed"));
  EXPECT_EQ(read("d.h5"), "old");
  EXPECT_EQ(listing(), (std::set<std::string>{"d.h5", "d.toml"}));
}

TEST_F(DiffusionProgram, FailsIfASinkPassesAbsoluteZero) {
  // An insulated slab of 1 J/m^3/K starts at 1 K.
  const std::string slab = "regions=[{material='good',density=1,temperature=1,heating=-1}]";
  run("diffusion", write("d.toml", two_slabs), {slab, "boundary={}", "time={step=0.4,steps=2}"});
  EXPECT_NEAR(dataset("d.h5", "/fields/temperature").at(3), 0.2, 1e-8);
  const Finished finished =
      start("diffusion", {"run", "d.toml", "--set", slab, "--set", "boundary={}", "--set", "time={step=0.4,steps=3}"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_TRUE(has(finished.err, "step 3 failed. cell ("));
  EXPECT_TRUE(has(finished.err, "has fallen to -0.2 K"));
}

TEST_F(DiffusionProgram, FollowsTheConventionsOfTheCommandLine) {
  write("d.toml", two_slabs);
  const Finished plain = start("diffusion", {"run", "d.toml", "--output", "none", "--threads", "1"});
  for (const char* part : {"10 x 1 cells, 2 materials", "threads 1", "0.181818"}) EXPECT_TRUE(has(plain.out, part));
  EXPECT_TRUE(has(start("diffusion", {"check", "d.toml"}).out, "The deck is valid."));
  EXPECT_TRUE(has(start("diffusion", {"run", "--help"}).out, "--tolerance"));
  EXPECT_TRUE(has(start("diffusion", {"run", "d.toml", "--thread", "1"}).err, "Did you mean \"--threads\"?"));
  EXPECT_EQ(start("diffusion", {"run", "missing.toml"}).status, 2);
  EXPECT_EQ(start("diffusion", {"run", "d.toml", "--set", "boundary={}", "--set", "regions.0.heating=1"}).status, 2);
  EXPECT_EQ(listing(), (std::set<std::string>{"d.toml"}));

  expect_refusals("diffusion", "d.toml",
                  {{{"boundary.x_min=300"}, "{ temperature = ... }"},
                   {{"materials.good.conductivity=-1"}, "materials.good.conductivity: is -1"},
                   {{"materials.good={conductivity=1}", "time={step=1,steps=1}"}, "lacks the key \"heat_capacity\""},
                   {{"regions.1.material=void"}, "regions.1.temperature: cannot be given for void"},
                   {{"tolerance=0"}, "run.tolerance"}});
}

}  // namespace
}  // namespace neutral::test
