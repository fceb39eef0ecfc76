// neutral-coupled. Every run has the default seed.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "evaluated/writer.h"
#include "runs.h"
#include "support/nuclides.h"
#include "support/property.h"

namespace neutral::test {
namespace {

constexpr double joules_per_ev = 1.602176634e-19;

/// A beam of 1 W crosses 1 m of gas at 1 Pa. It is an absorber up to x = 0.5, and then clear. The tests quote its line
/// numbers.
constexpr const char* tube = R"([mesh]
x = { from = 0.0, to = 1.0, cells = 100 }
y = [0.0, 1.0]
[materials.clear]
one_speed = { absorb = 0.0 }
gamma = 1.4
heat_capacity = 2.5
conductivity = 0.01
[materials.dark]
one_speed = { absorb = 4.0 }
gamma = 1.4
heat_capacity = 2.5
conductivity = 0.02
[[regions]]
material = "clear"
density = 1.0
temperature = 1.0
[[regions]]
lower = [0.0, 0.0]
upper = [0.5, 1.0]
material = "dark"
density = 1.0
temperature = 1.0
[[sources]]
lower = [0.0, 0.0]
upper = [0.0, 1.0]
direction = [1, 0, 0]
energy = 1e6
rate = 6.241509074460763e12
[run]
particles = 1e5
)";

std::string number(double value) {
  std::ostringstream text;
  text.precision(17);
  text << value;
  return text.str();
}

std::string steps(double end, int count) {
  return "time={step=" + number(end / count) + ",steps=" + std::to_string(count) + "}";
}

std::string switched(const std::string& package, bool on) { return package + ".enabled=" + (on ? "true" : "false"); }

double mean(const std::vector<double>& values, int from, int to) {
  return std::accumulate(values.begin() + from, values.begin() + to, 0.0) / (to - from);
}

class Coupled : public InScratchFolder {
 protected:
  static Finished coupled(const Strings& changes) { return run("coupled", write("d.toml", tube), changes); }
  static std::vector<double> field(const std::string& name) { return dataset("d.h5", name); }
};

TEST_F(Coupled, TheHeatGainedIsTheEnergyDeposited) {
  for (const bool hydro : {false, true}) {
    for (const bool diffusion : {false, true}) {
      SCOPED_TRACE(switched("hydro", hydro) + ' ' + switched("diffusion", diffusion));
      const Finished summary =
          coupled({switched("hydro", hydro), switched("diffusion", diffusion), steps(0.5, 5), "particles=2000",
                   "materials.dark.one_speed.scatter=3", "diffusion.tolerance=1e-3"});
      // From the result file alone. The tube starts with 2.5 J.
      const std::vector<double> temperature = field("/fields/temperature");
      const std::vector<double> density = hydro ? field("/fields/density") : std::vector(100, 1.0);
      const std::vector<double> velocity = hydro ? field("/fields/velocity_x") : std::vector(100, 0.0);
      double end = 0.0;
      for (int i = 0; i < 100; ++i) end += 0.01 * density[i] * (2.5 * temperature[i] + 0.5 * velocity[i] * velocity[i]);
      const double deposited = 100.0 * mean(field("/tallies/energy_deposition/mean"), 0, 100) * joules_per_ev;
      EXPECT_GT(deposited, 0.2);
      EXPECT_NEAR(end - 2.5, deposited, 1e-13);
      EXPECT_NEAR(summary["/ledger/energy/deposited"], deposited, 1e-13);
      EXPECT_NEAR(summary["/ledger/neutrons/born"], 0.5, 1e-13);
    }
  }
}

TEST_F(Coupled, TheLedgerClosesForAnyPackagesMeshAndFaces) {
  setenv("RC_PARAMS", "seed=1 max_success=25", 0);
  check_property([] {
    const int packages = pick(1, 7);
    Strings changes{switched("transport", (packages & 1) != 0),
                    switched("hydro", (packages & 2) != 0),
                    switched("diffusion", (packages & 4) != 0),
                    steps(0.1 * pick(1, 5), pick(1, 4)),
                    "particles=200",
                    "mesh.x.cells=" + std::to_string(pick(4, 12)),
                    "mesh.y=[0,0.2,0.3,0.7,1]",
                    "regions.0.heating=" + number(0.1 * pick(0, 9)),
                    "regions.1.density=" + number(0.5 * pick(1, 6))};
    if (pick(0, 1) == 1) {
      changes.insert(changes.end(), {"mesh.z=[0,0.4,1]", "regions.1.lower=[0,0,0]", "regions.1.upper=[0.5,0.7,0.4]",
                                     "sources.0.lower=[0,0,0]", "sources.0.upper=[0,1,1]"});
    }
    if (pick(0, 1) == 1) {
      changes.insert(changes.end(),
                     {"materials.dark.p_infinity=3", "materials.dark.reference={density=1,temperature=1,pressure=1}"});
    }
    if (pick(0, 1) == 1) changes.emplace_back("hydro.boundary.x_max=outflow");
    if (pick(0, 1) == 1) changes.emplace_back("diffusion.boundary.y_min.temperature=2");
    const Finished summary = coupled(changes);
    const auto entry = [&summary](const std::string& name) { return summary["/ledger/energy/" + name]; };
    const double given = entry("deposited") + entry("heating") + entry("conducted_in") - entry("flowed_out");
    RC_ASSERT(std::abs(entry("end") - entry("start") - given) < 1e-13 * entry("end"));
    RC_ASSERT((entry("deposited") > 0.0) == ((packages & 1) != 0));
  });
}

TEST_F(Coupled, AnAbsorbingSlabWithCooledFacesReachesItsProfile) {
  // -k T'' = s exp(-s x), with s = 4 / m, k = 0.02 W/m/K and both faces at 1 K.
  const auto exact = [](double x) {
    return 1.0 + (1.0 - std::exp(-4.0 * x) - x * (1.0 - std::exp(-4.0))) / (4.0 * 0.02);
  };
  const Strings slab{"hydro.enabled=false", "regions.0.material=dark",
                     "diffusion.boundary={x_min={temperature=1},x_max={temperature=1}}"};
  // At once, and then by steps of four times the slowest mode's life.
  for (const std::string& time : {std::string("particles=2e5"), steps(400.0, 8)}) {
    Strings changes = slab;
    changes.push_back(time);
    coupled(changes);
    const std::vector<double> temperature = field("/fields/temperature");
    // 1% of the rise is four standard errors at 1e5 particles; the mesh's error is below 0.1%.
    for (int i = 0; i < 100; ++i) ASSERT_NEAR(temperature.at(i), exact(0.01 * (i + 0.5)), 0.05) << time << ' ' << i;
  }
}

TEST_F(Coupled, APulseRaisesThePressureAsTheEquationOfStateSays) {
  // A liquid with sound at 1500 m/s, whose first half takes 1e-3 of a pulse of 1e8 J: evenly, to 0.1%.
  Strings liquid{"mesh.x.cells=200",
                 "particles=2e4",
                 "write_every=1",
                 "time={edges=[0,1e-7,1e-4]}",
                 "materials.dark.one_speed.absorb=2e-6",
                 "sources.0={lower=[0,0],upper=[0,1],direction=[1,0,0],energy=1e6,neutrons=6.241509074460763e20}"};
  for (const std::string material : {"materials.clear", "materials.dark"}) {
    liquid.insert(liquid.end(),
                  {material + ".gamma=3", material + ".p_infinity=7.499e8", material + ".heat_capacity=4000",
                   material + ".reference={density=1000,temperature=300,pressure=1e5}"});
  }
  for (const std::string region : {"regions.0", "regions.1"}) {
    liquid.insert(liquid.end(), {region + ".density=1000", region + ".temperature=300"});
  }
  coupled(liquid);

  // Before anything can move, the jump is (gamma - 1) times the energy in a unit of volume.
  const double jump = 2.0 * 1e8 * 2e-3;
  const std::vector<double> deposit = field("/tallies/energy_deposition/mean");
  const std::vector<double> first = field("/steps/1/pressure");
  EXPECT_NEAR(field("/steps/0/pressure").at(50), 1e5, 1e-4);
  EXPECT_NEAR(first.at(50) - 1e5, 2.0 * deposit.at(50) * joules_per_ev / 0.005, 1e-6 * jump);
  EXPECT_NEAR(first.at(50) - 1e5, jump, 2e-3 * jump);
  EXPECT_NEAR(field("/steps/1/temperature").at(50) - 300.0, 0.05, 1e-4);

  // Then half of it runs into the cold liquid, and is at x = 0.65. It moves the liquid at p / (rho c), and warms it
  // along an isentrope, by (gamma - 1) T p / (rho c^2).
  const std::vector<double> pressure = field("/fields/pressure");
  EXPECT_NEAR(mean(pressure, 108, 118) - 1e5, jump / 2.0, 5e-3 * jump);
  EXPECT_NEAR(mean(pressure, 129, 131) - 1e5, jump / 4.0, 0.03 * jump);
  EXPECT_NEAR(pressure.at(145) - 1e5, 0.0, 1e-3 * jump);
  EXPECT_NEAR(mean(field("/fields/velocity_x"), 108, 118), jump / 2.0 / 1.5e6, 1e-3);
  EXPECT_NEAR(mean(field("/fields/temperature"), 108, 118) - 300.0, 300.0 * jump / 2.25e9, 5e-4);
}

TEST_F(Coupled, NeutronsSeeTheFluidWhereItHasMovedTo) {
  // A layer of optical depth 1 drifts from [0.1, 0.35] to [0.4, 0.65], in a beam too weak to disturb it.
  const Strings drift{"diffusion.enabled=false",
                      "hydro.boundary={x_min='outflow',x_max='outflow'}",
                      "regions.0.velocity=[1,0]",
                      "regions.1.velocity=[1,0]",
                      "regions.1.lower=[0.1,0]",
                      "regions.1.upper=[0.35,1]",
                      "sources.0.rate=6.241509074460763e6",
                      "time={edges=[0,0.3,0.301]}"};
  // It is a material of its own, or the same one but 1000 times as dense.
  const Strings dense{"regions.0.material=dark", "regions.0.density=1e-3", "regions.0.temperature=1e3"};
  // Or the beam is off until then.
  const Strings late{"sources.0.start=0.3", "sources.0.stop=0.301", "time={edges=[0,0.1,0.3,0.301]}"};
  for (const Strings& layer : {Strings{}, dense, late}) {
    Strings changes = drift;
    changes.insert(changes.end(), layer.begin(), layer.end());
    coupled(changes);
    const std::vector<double> heating = field("/fields/heating");
    const auto absorbed_by = [&heating](int cell) { return 1e6 * 0.01 * cell * mean(heating, 0, cell); };
    // The tolerance allows for smeared edges, and for four standard errors, which are 0.004.
    EXPECT_NEAR(absorbed_by(33), 0.0, 0.01);
    EXPECT_NEAR(absorbed_by(52), 1.0 - std::exp(-4.0 * 0.12), 0.01);
    EXPECT_NEAR(absorbed_by(100), 1.0 - std::exp(-1.0), 0.01);
  }
}

TEST_F(Coupled, ConvergesAtFirstOrderAsTheStepShrinks) {
  // The absorber's temperature doubles, and it pushes the clear gas back. Each run follows 256,000 neutrons, whose
  // noise is a tenth of the least of these errors.
  const auto temperature = [](int count) {
    coupled({steps(1.0, count), "particles=" + std::to_string(256'000 / count)});
    return field("/fields/temperature");
  };
  const std::vector<double> finest = temperature(128);
  std::vector<double> errors;
  for (const int count : {2, 4, 8, 16}) {
    std::vector<double> error = temperature(count);
    for (int i = 0; i < 100; ++i) error[i] = std::abs(error[i] - finest[i]);
    errors.push_back(mean(error, 0, 100));
  }
  for (std::size_t n = 1; n < errors.size(); ++n) EXPECT_NEAR(errors[n - 1] / errors[n], 2.0, 0.4) << errors[n];
}

TEST_F(Coupled, AGasConductsAtConstantPressure) {
  // Sound crosses the tube 35 times, so a cosine decays as exp(-k pi^2 t / (rho c_p)) = 0.429. With c_v it is 0.306.
  constexpr int cells = 32;
  const auto mode = [](int i) { return std::cos(std::numbers::pi * (i + 0.5) / cells); };
  std::vector<double> start(cells);
  std::vector<double> density(cells);
  for (int i = 0; i < cells; ++i) {
    start[i] = 1.0 + 1e-3 * mode(i);
    density[i] = 1.0 / start[i];
  }
  write_dataset("T.h5", "/v", start, {1, cells});
  write_dataset("rho.h5", "/v", density, {1, cells});
  coupled({"transport.enabled=false", "mesh.x.cells=32", steps(30.0, 300),
           "regions=[{material='clear',density={file='rho.h5',dataset='/v'},temperature={file='T.h5',dataset='/v'}}]"});
  const std::vector<double> end = field("/fields/temperature");
  double left = 0.0;
  for (int i = 0; i < cells; ++i) left += (end[i] - 1.0) * mode(i) * 2e3 / cells;
  // The step and the mesh slow it by 0.2%, and the sound that it starts is worth up to 1%.
  EXPECT_NEAR(left, std::exp(-0.01 * std::numbers::pi * std::numbers::pi * 30.0 / 3.5), 0.005);
}

TEST_F(Coupled, TracesOfLiquidDoNotSetTheTemperatureOfAGas) {
  // The slab leaves at 1000 m/s, and the gas behind it only expands from 550 K.
  for (const int cells : {160, 640}) {
    run("coupled", NEUTRAL_DATA "/liquid_pulse.toml",
        {"transport.enabled=false", "mesh.y.cells=1", "mesh.x.cells=" + std::to_string(cells),
         "hydro.boundary.y_max=reflective", "regions.1.velocity=[1000,0]", "time.steps=16"});
    const std::vector<double> temperature = dataset("liquid_pulse.h5", "/fields/temperature");
    EXPECT_GE(std::ranges::min(temperature), 0.0);
    EXPECT_NEAR(*std::max_element(temperature.begin(), temperature.begin() + cells / 2), 550.0, 5.5);
    // In the fan, sound has the speed (3 c - x / t) / 4, and T goes as its square. The mesh's error is of first order.
    const int cell = cells / 10;
    const double x = (cell + 0.5) * 0.08 / cells - 0.01;
    const double ratio = 0.75 - 0.25 * x / 8e-6 / std::sqrt(5.0 / 3.0 * 2.0 / 3.0 * 312.5 * 550.0);
    EXPECT_NEAR(temperature.at(cell), 550.0 * ratio * ratio, 15.0 * 160 / cells);
  }
  // A beam so strong that the liquid bursts into the gas.
  run("coupled", NEUTRAL_DATA "/liquid_pulse.toml",
      {"particles=2e4", "sources.0.rate=2e25", "mesh.x.cells=80", "mesh.y.cells=50", "time.steps=60"});
  for (int step = 1; step <= 60; ++step) {
    EXPECT_GE(std::ranges::min(dataset("liquid_pulse.h5", "/steps/" + std::to_string(step) + "/temperature")), 0.0);
  }
}

TEST_F(Coupled, AnyTwoOfDensityTemperatureAndPressureFixTheState) {
  // 2 Pa = 0.4 (7.5 density^1.4 + 2.5 density T) - 3 Pa.
  const double temperature = (12.5 - 7.5 * std::pow(0.5, 1.4)) / 1.25;
  const std::string warm = "temperature=" + number(temperature);
  for (const std::string& two : {"density=0.5," + warm, "pressure=2," + warm, std::string("density=0.5,pressure=2")}) {
    coupled({steps(0.01, 1), "particles=16", "write_every=1", "materials.dark.p_infinity=3",
             "materials.dark.reference={density=1,temperature=1,pressure=1}",
             "regions=[{material='dark'," + two + "}]"});
    EXPECT_NEAR(field("/steps/0/density").at(0), 0.5, 1e-13) << two;
    EXPECT_NEAR(field("/steps/0/pressure").at(0), 2.0, 1e-13) << two;
    EXPECT_NEAR(field("/steps/0/temperature").at(0), temperature, 1e-12) << two;
  }
}

TEST_F(Coupled, ASinkThatPassesAbsoluteZeroFailsTheRun) {
  // The clear half holds 2.5 J/m^3, and as a liquid its pressure stays within bounds.
  for (const bool hydro : {false, true}) {
    const Finished finished =
        start("coupled",
              {"run", write("d.toml", tube), "--set", switched("hydro", hydro), "--set", "diffusion.enabled=false",
               "--set", steps(1e-6, 1), "--set", "regions.0.heating=-5e6", "--set", "materials.clear.p_infinity=30",
               "--set", "materials.clear.reference={density=1,temperature=1,pressure=1}", "--particles", "16"});
    EXPECT_EQ(finished.status, 1);
    EXPECT_TRUE(has(finished.err, "step 1 failed. cell ("));
    EXPECT_TRUE(has(finished.err, "has fallen to -1"));
  }
}

TEST_F(Coupled, TheDepositIsWhatCollisionsTakeInTableMaterials) {
  const Finished summary =
      run("coupled", NEUTRAL_DATA "/cooled_blanket.toml", {"particles=5000", "mesh.x.cells=60", "mesh.y.cells=20"});
  const auto entry = [&summary](const std::string& name) { return summary["/ledger/neutrons/" + name]; };
  const double gained = entry("born") + entry("collisions") + entry("games");
  EXPECT_NEAR(gained, entry("leaked") + entry("cutoff") + entry("in_flight"), 1e-12 * entry("born"));
  EXPECT_NEAR(entry("imbalance"), 0.0, 1e-12 * entry("born"));
  const double excess = summary["/ledger/deposit/excess"];
  EXPECT_NEAR(excess, summary["/ledger/energy/deposited"] + entry("collisions"), 1e-12 * entry("born"));
  EXPECT_NEAR(excess, 0.0, 4.0 * summary["/ledger/deposit/std_err"]);
  EXPECT_LT(summary["/ledger/deposit/std_err"], 0.02 * entry("born"));
}

TEST_F(Coupled, StartsFromAResultOfOneFluidOnly) {
  const Strings common{"transport.enabled=false", steps(0.1, 1), "write_every=1"};
  const auto with = [&common](const std::string& change) {
    Strings changes = common;
    changes.push_back(change);
    return changes;
  };
  const Strings again = with(
      "regions=[{material='clear',density={file='d.h5',dataset='/fields/density'},"
      "temperature={file='d.h5',dataset='/fields/temperature'}}]");
  coupled(with("regions.1={lower=[0,0],upper=[0.5,1],material='clear',density=2,temperature=1}"));
  run("coupled", write("again.toml", tube), again);
  EXPECT_NEAR(dataset("again.h5", "/steps/0/pressure").at(50), field("/fields/pressure").at(50), 1e-13);
  coupled(common);
  expect_refusals("coupled", "again.toml", {{again, "regions.0.density: is from a run of several materials"}});
}

TEST_F(Coupled, ReportsZonesAndSharesAndRepeatsFromItsResult) {
  const Finished summary =
      coupled({steps(0.2, 2), "particles=500", "seed=3",
               "tallies={each_step=true,zones=[{name='all',lower=[0,0],upper=[1,1],scores=['energy_deposition']}]}"});
  EXPECT_NEAR(summary["/transport/zones/all/energy_deposition/mean"] * joules_per_ev,
              summary["/ledger/energy/deposited"], 1e-13);
  EXPECT_NEAR(field("/steps/2/energy_deposition/mean").at(0) * joules_per_ev,
              field("/steps/2/heating").at(0) * 0.01 * 0.1, 1e-15);
  double shares = 0.0;
  for (const std::string part : {"transport", "hydro", "diffusion", "coupling"}) {
    EXPECT_GT(summary["/time_percent/" + part], 0.0);
    shares += summary["/time_percent/" + part];
  }
  EXPECT_NEAR(shares, 100.0, 1e-9);
  EXPECT_GT(summary["/steps/0/cycles"], 10);

  run("coupled", write("again.toml", text_dataset("d.h5", "/deck")));
  EXPECT_NEAR(dataset("again.h5", "/fields/temperature").at(0), field("/fields/temperature").at(0), 1e-12);
}

TEST_F(Coupled, RefusesFissionableMaterials) {
  Nuclide iron = plain_nuclide("Fe56", 55.5);
  add_reaction(iron, 901, 1e5);
  write_library({iron, nuclide_with_everything("U238", 236.0)});
  const Strings solid{"hydro.enabled=false", steps(1e-6, 1), "particles=100", "cross_sections=cross_sections.xml",
                      "materials.dark={nuclides={Fe56=1},heat_capacity=1,conductivity=1}"};
  coupled(solid);
  Strings fuel = solid;
  fuel.emplace_back("materials.dark.nuclides.U238=0.01");
  expect_refusals("coupled", "d.toml", {{fuel, "materials.dark: holds U238, which is fissionable"}});
}

TEST_F(Coupled, RefusesBadDecks) {
  expect_refusals("coupled", write("d.toml", tube),
                  {{{}, "d.toml: lacks [time]"},
                   {{"hydro.enabled=false", "sources.0={point=[0.1,0.1],energy=1e6}"}, "the sources need a rate"}});
  expect_refusals(
      "coupled", write("d.toml", tube + std::string("[time]\nstep = 0.1\nsteps = 1\n")),
      {{{"transport.enabled=false", "hydro.enabled=false", "diffusion.enabled=false"}, "At least one must be on"},
       {{"hydro.enable=false"}, "Did you mean \"enabled\"?"},
       {{"materials.dark.conductivty=1"}, "Did you mean \"conductivity\"?"},
       {{"materials.dark.colour=1"}, "materials.dark.colour: unknown key"},
       {{"materials.dark={one_speed={},heat_capacity=1,conductivity=1}"}, "For solids, set hydro.enabled = false"},
       {{"materials.dark.p_infinity=1"}, "d.toml:9: materials.dark: is a liquid, so it needs a known state"},
       {{"regions.1.pressure=1"}, "any two of the three fix the state"},
       {{"regions.1={material='dark',density=1,pressure=0}"}, "regions.1.pressure: is 0, but must be above 0"},
       {{"transport.enabled=false", "materials.dark.colour=1"}, "materials.dark.colour: unknown key"},
       {{"hydro.enabled=false", "regions.1.velocity=[1,0]"}, "regions.1.velocity: has no effect"},
       {{"materials.dark.reference={density=1,temperature=1,pressure=-5}"}, "pressure: is -5, but must be above 0"},
       {{"regions.1.temperature=-1"}, "regions.1.temperature: is -1"},
       {{"regions.0={material='void'}"}, "cell (50, 0, 0) is void. With hydro"},
       {{"diffusion.tolerance=2"}, "diffusion.tolerance: is 2"},
       {{"hydro.courant=2"}, "hydro.courant: is 2"},
       {{"sources.0.energy=-1"}, "sources.0.energy: is -1"},
       {{"run.checkpoint=c.bin"}, "run.checkpoint: unknown key"}});
  expect_refusals("coupled", write("d.params", "nx 4\n"), {{{}, "This program needs TOML"}});
}

TEST_F(Coupled, RunsTheExamples) {
  const Finished blanket = run("coupled", NEUTRAL_DATA "/cooled_blanket.toml", {"particles=1000"});
  EXPECT_GT(blanket["/ledger/energy/deposited"], 1e4);
  EXPECT_NEAR(blanket["/ledger/energy/conducted_in"] / blanket["/ledger/energy/deposited"], -1.0, 1e-12);
  const Finished pulse = run("coupled", NEUTRAL_DATA "/liquid_pulse.toml", {"particles=1000", "time.steps=2"});
  EXPECT_GT(pulse["/ledger/energy/kinetic_at_end"], 0.0);
  EXPECT_NEAR(pulse["/ledger/energy/imbalance"], 0.0, 1e-13 * pulse["/ledger/energy/end"]);
}

}  // namespace
}  // namespace neutral::test
