// neutral._core: the deck reader and the Solver, as neutral/_core.pyi describes them.

#include <algorithm>
#include <bit>

#include "conversions.h"
#include "neutral/io/program.h"
#include "neutral/io/summary.h"
#include "neutral/names.h"
#include "ranks.h"

namespace neutral::python {
namespace {

using Values = nb::ndarray<const double>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// The package views these as NumPy records, which have no padding.
static_assert(sizeof(Particle) == 15 * sizeof(double));
static_assert(sizeof(Birth) == 9 * sizeof(double));

template <class Work>
auto without_gil(const Work& work) {
  const nb::gil_scoped_release released;
  return work();
}

/// Runs `work` without the GIL, and gives it a monitor that runs Python's signal handlers and calls `progress`. What
/// they raise cancels the step, on every rank, and is raised here.
template <class Work>
auto watched(nb::handle progress, const Work& work) {
  constexpr double seconds_between_checks = 0.1;  // where another thread runs Python, each wait for the GIL takes 5 ms
  io::Stopwatch clock;
  std::exception_ptr raised;
  const Monitor monitor = [&](double done) {
    if (progress.is_none() && clock.seconds() < seconds_between_checks) return true;
    clock = {};
    const nb::gil_scoped_acquire gil;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (!progress.is_none()) progress(done);
      return true;
    } catch (const nb::python_error&) {
      raised = std::current_exception();
      throw Cancelled();
    }
  };
  try {
    return without_gil([&] { return work(monitor); });
  } catch (const RunError&) {
    if (raised) std::rethrow_exception(raised);
    throw;
  }
}

io::RunProgress progress_of(const Monitor& monitor) {
  return [&monitor](std::size_t /*step*/, double done) { monitor(done); };
}

/// Paths that come from Python are relative to the current folder.
io::Origin origin_named(const char* name) { return {std::make_shared<io::Document>(io::Document{name, {}})}; }

Plugins plugins_of(const nb::list& files) {
  std::vector<std::string> names;
  for (const nb::handle file : files) names.push_back(text_of(file));
  return io::load_plugins(names, origin_named("plugins"));
}

io::Deck read_deck(nb::handle source, const nb::dict& changes, const nb::list& plugins, bool hosted,
                   const Ranks& ranks) {
  io::Caller caller{hosted, ranks.options};
  io::Ranks(caller.options).together([&] { caller.options.plugins = plugins_of(plugins); });
  std::vector<io::Override> overrides;
  for (const auto [key, value] : changes) {
    overrides.push_back({text_of(key), io::placed(value_of(value), origin_named("arguments")), {}});
  }
  if (nb::isinstance<nb::bytes>(source)) return io::read_deck(text_of(source), overrides, caller);
  return io::read_deck("problem", io::placed(value_of(source), origin_named("problem")), {}, caller, overrides);
}

nb::object run_deck(const io::Deck& deck, nb::handle progress) {
  const io::Stopwatch clock;
  const io::RunRecord record =
      watched(progress, [&](const Monitor& monitor) { return io::run_deck(deck, progress_of(monitor)); });
  return object_of(io::run_tree(deck, record, clock.seconds()));
}

nb::object check_deck(const io::Deck& deck) {
  without_gil([&] { io::check_deck(deck); });
  return object_of(io::check_tree(deck));
}

void define_deck(nb::module_& module) {
  using io::Deck;
  nb::class_<Ranks>(module, "Ranks").def(nb::init<nb::handle>(), nb::arg().none()).def("call", &Ranks::call);
  module.def("read_deck", read_deck);
  nb::class_<Deck>(module, "Deck")
      .def("run", run_deck, nb::arg().none())
      .def("check", check_deck)
      .def("warnings", [](const Deck& deck) { return list_of(deck.warnings); })
      .def("shape", [](const Deck& deck) { return list_of(deck.extents()); })
      .def("time_edges", [](const Deck& deck) { return memory_of(deck.time.edges); })
      .def("materials", [](const Deck& deck) {
        nb::list names;
        for (const Material& material : deck.problem.materials) names.append(str_of(material.name));
        return names;
      });
}

/// A solver, with the deck that it was made from.
struct Guest {
  const io::Deck& deck;
  Solver solver;
  std::vector<std::int64_t> steady_steps{};  ///< the numbers, from 1, of those that were steady solves

  /// Call it when the solver has come to another step.
  void note_step(bool steady) {
    std::erase_if(steady_steps, [&](std::int64_t step) { return step > solver.steps_taken(); });
    if (steady) steady_steps.push_back(solver.steps_taken());
  }

  /// A checkpoint does not tell which steps were steady, but only those leave the clock at 0.
  void note_restart() {
    steady_steps.clear();
    note_step(solver.steps_taken() > 0 && solver.time() == 0.0);
  }

  [[nodiscard]] std::string units_of(Score score, int period, const Zone* zone = nullptr) const {
    io::Deck steady;
    steady.problem.sources = deck.problem.sources;
    std::string of_solves = io::units_of(score, steady.per_second(), zone);
    std::string of_steps = io::units_of(score, false, zone);
    if (solver.time() == 0.0 || of_solves == of_steps) return of_solves;
    if (steady_steps.empty()) return of_steps;
    if (Period{period} == Period::run) return of_steps + " + " + of_solves;
    return steady_steps.back() == solver.steps_taken() ? of_solves : of_steps;
  }

  [[nodiscard]] nb::object report_of(const StepReport& report) const {
    io::Value tree = io::step_tree(report);
    tree.put("totals", io::totals_tree(report.totals, solver.mesh()));
    return object_of(tree);
  }
};

/// The solver keeps the deck and the stream's owner alive. The package keeps the observer, where cycles can be
/// collected.
void make_guest(Guest* guest, io::Deck& deck, const nb::list& bounds, std::uintptr_t stream, nb::handle /*owner*/,
                nb::handle observer) {
  Options& options = deck.run.options;
  if (!bounds.empty()) {
    Block& block = options.block.emplace(Block{{0, 0, 0}, {1, 1, 1}});
    for (std::size_t axis = 0; axis < bounds.size(); ++axis) {
      block.lower.at(axis) = nb::cast<std::int64_t>(bounds[axis][0]);
      block.upper.at(axis) = nb::cast<std::int64_t>(bounds[axis][1]);
    }
  }
  options.stream = std::bit_cast<void*>(stream);
  if (!observer.is_none()) {
    options.observer = [observer](const Observation& seen) {
      const nb::gil_scoped_acquire gil;
      const int event = seen.event ? static_cast<int>(*seen.event) : -1;
      observer(nb::bytes(&seen.particle, sizeof seen.particle), event, seen.elapsed, seen.last);
    };
  }
  without_gil([&] { new (guest) Guest{deck, io::make_solver(deck)}; });
}

void set_density(Guest& self, const Values& density) { self.solver.set_density(cells_of(density)); }

void set_materials(Guest& self, const nb::ndarray<const std::int32_t>& material, const Values& density) {
  self.solver.set_materials(cells_of(material), cells_of(density));
}

void set_mixture(Guest& self, const nb::list& given) {
  std::vector<Values> held;
  const auto cells = [&](nb::handle array) { return cells_of(held.emplace_back(nb::cast<Values>(array))); };
  std::vector<Part> parts;
  for (const nb::handle part : given) parts.push_back({text_of(part[0]), cells(part[1]), cells(part[2])});
  without_gil([&] { self.solver.set_mixture(parts); });
}

void set_source(Guest& self, std::int64_t source, const Values& strength, int per) {
  self.solver.set_source(source, cells_of(strength), Per{per});
}

void add_particles(Guest& self, const nb::ndarray<const double, nb::c_contig>& rows) {
  self.solver.add_particles({reinterpret_cast<const Birth*>(rows.data()), rows.shape(0)});
}

nb::object advance(Guest& self, double dt, nb::handle progress) {
  const StepReport report = watched(progress, [&](const Monitor& monitor) { return self.solver.advance(dt, monitor); });
  self.note_step(dt == infinity);
  return self.report_of(report);
}

nb::list take_steps(Guest& self, nb::handle progress) {
  const io::RunRecord record = watched(
      progress, [&](const Monitor& monitor) { return io::take_steps(self.deck, self.solver, progress_of(monitor)); });
  self.note_step(self.deck.timing() == Timing::steady);
  nb::list reports;
  for (const StepReport& report : record.steps) reports.append(self.report_of(report));
  return reports;
}

void undo_step(Guest& self) {
  self.solver.undo_step();
  self.note_step(false);
}

void add_energy_deposition(const Guest& self, const nb::ndarray<double>& heat, double scale, int per,
                           nb::handle material) {
  if (!material.is_none()) {
    const std::string name = text_of(material);
    return without_gil([&] { self.solver.add_energy_deposition(name, cells_of(heat), scale, Per{per}); });
  }
  without_gil([&] { self.solver.add_energy_deposition(cells_of(heat), scale, Per{per}); });
}

std::int32_t read_score(nb::handle name) {
  io::Value value = value_of(name);
  return static_cast<std::int32_t>(io::read_score(io::Node(value, "score")));
}

nb::tuple tuple_of(const Guest& self, Score score, int period, CellTally tally) {
  return nb::make_tuple(str_of(name(score)), str_of(self.units_of(score, period)), memory_of(std::move(tally.mean)),
                        memory_of(std::move(tally.std_err)));
}

nb::tuple cell_tally(const Guest& self, std::int32_t number, int period) {
  const Score score{number};
  return tuple_of(self, score, period, without_gil([&] { return self.solver.tally(score, Period{period}); }));
}

nb::tuple material_tally(const Guest& self, nb::handle material, int period) {
  const std::string name = text_of(material);
  return tuple_of(self, Score::energy_deposition, period,
                  without_gil([&] { return self.solver.material_tally(name, Period{period}); }));
}

nb::object zone_tally(const Guest& self, nb::handle zone_name, std::int32_t number, int period) {
  const Score score{number};
  const ZoneTally tally = self.solver.zone_tally(text_of(zone_name), score, Period{period});
  const Zone& zone = *std::ranges::find(self.deck.problem.tallies.zones, text_of(zone_name), &Zone::name);
  nb::object tree = object_of(io::zone_tally_tree(zone, tally));
  tree["score"] = str_of(name(score));
  tree["units"] = str_of(self.units_of(score, period, &zone));
  tree["group_edges"] = list_of(zone.group_edges);
  tree["nuclides"] = list_of(tally.nuclides);
  return tree;
}

nb::object totals(const Guest& self, int period) {
  return object_of(io::totals_tree(self.solver.totals(Period{period}), self.solver.mesh()));
}

nb::bytes checkpoint(const Guest& self) {
  const std::vector<std::byte> piece = without_gil([&] { return self.solver.checkpoint(); });
  return nb::bytes(piece.data(), piece.size());
}

void restart(Guest& self, const nb::bytes& pieces) {
  const std::span bytes(static_cast<const std::byte*>(pieces.data()), pieces.size());
  without_gil([&] { self.solver.restart(bytes); });
  self.note_restart();
}

void write_checkpoint(const Guest& self, nb::handle file) {
  without_gil([&, path = text_of(file)] { self.solver.write_checkpoint(path); });
}

void read_checkpoint(Guest& self, nb::handle file) {
  without_gil([&, path = text_of(file)] { self.solver.read_checkpoint(path); });
  self.note_restart();
}

nb::tuple block(const Guest& self, std::size_t axis) {
  return nb::make_tuple(self.solver.block().lower.at(axis), self.solver.block().upper.at(axis));
}

void define_solver(nb::module_& module) {
  nb::class_<Guest>(module, "Solver")
      .def("__init__", make_guest, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none(),
           nb::keep_alive<1, 2>(), nb::keep_alive<1, 5>())
      .def("set_density", set_density, WithoutGil())
      .def("set_materials", set_materials, WithoutGil())
      .def("set_mixture", set_mixture)
      .def("set_source", set_source, WithoutGil())
      .def("add_particles", add_particles, WithoutGil())
      .def("checkpoint", checkpoint)
      .def("restart", restart)
      .def("write_checkpoint", write_checkpoint)
      .def("read_checkpoint", read_checkpoint)
      .def("advance", advance, nb::arg(), nb::arg().none())
      .def("take_steps", take_steps, nb::arg().none())
      .def("undo_step", undo_step, WithoutGil())
      .def("add_energy_deposition", add_energy_deposition, nb::arg().noconvert(), nb::arg(), nb::arg(),
           nb::arg().none())
      .def("tally", cell_tally)
      .def("material_tally", material_tally)
      .def("zone_tally", zone_tally)
      .def("totals", totals)
      .def("census", [](const Guest& self) { return memory_of(without_gil([&] { return self.solver.census(); })); })
      .def("time", [](const Guest& self) { return self.solver.time(); })
      .def("steps_taken", [](const Guest& self) { return self.solver.steps_taken(); })
      .def("edges", [](const Guest& self, int axis) { return memory_of(self.solver.mesh().edges(axis)); })
      .def("block", block)
      .def("config", [](const Guest& self) { return object_of(io::config_tree(self.deck, self.solver.options())); });
}

void define(nb::module_& module) {
  nb::set_leak_warnings(false);  // they would be printed where a host still holds a solver at exit
  nb::register_exception_translator(translate_error);
  module.attr("version") = NEUTRAL_VERSION;
  module.def("offer", [](const nb::list& plugins) { return object_of(io::offer_tree(plugins_of(plugins))); });
  module.def("read_score", read_score);
  define_deck(module);
  define_solver(module);
}

}  // namespace
}  // namespace neutral::python

NB_MODULE(_core, module) { neutral::python::define(module); }
