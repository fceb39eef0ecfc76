#include "neutral/io/run_options.h"

#include <dlfcn.h>

#include <type_traits>

#include "neutral/io/deck_tree.h"
#include "neutral/limits.h"
#include "sections.h"

namespace neutral::io {
namespace {

using Role = RunOption::Role;

// How each type of field is read from a deck, and shown. Unset fields are "auto".

void read_field(const Node& node, std::int64_t& field) { field = node.count(); }
void read_field(const Node& node, std::uint64_t& field) { field = static_cast<std::uint64_t>(node.count(0)); }
void read_field(const Node& node, double& field) { field = node.number(); }
void read_field(const Node& node, std::string& field) { field = node.text(); }

template <class Enum>
std::enable_if_t<std::is_enum_v<Enum>> read_field(const Node& node, Enum& field) {
  field = read_name<Enum>(node);
}

template <class T>
void read_field(const Node& node, std::optional<T>& field) {
  if (node.is("auto")) return;
  if constexpr (std::is_enum_v<T>) {
    Names names = names_list<T>();
    names.emplace_back("auto");
    field = static_cast<T>(node.choice(names));
  } else {
    read_field(node, field.emplace());
  }
}

template <class T>
Value show(const T& field) {
  if constexpr (std::is_enum_v<T>) {
    return name(field);
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<std::int64_t>(field);
  } else {
    return field;
  }
}

template <class T>
Value show(const std::optional<T>& field) {
  return field ? show(*field) : Value();
}

template <auto member>
RunOption option(std::string_view name, Role role, std::string values, std::string_view help) {
  return {name,
          role,
          std::move(values),
          help,
          [](const Node& node, RunSettings& settings) { read_field(node, settings.options.*member); },
          [](const RunSettings& settings) { return show(settings.options.*member); }};
}

template <class Enum>
std::string choices(std::string text = "auto") {
  for (const std::string_view word : names_of<Enum>) text.append(text.empty() ? "" : "|").append(word);
  return text;
}

Value unset(const RunSettings& /*settings*/) { return {}; }

RunOption table_points_option() {
  return {"table_points",
          Role::problem,
          "N",
          "Resample every cross-section table to this many points",
          [](const Node& node, RunSettings& settings) {
            if (!node.is("auto")) settings.table_points = node.count(2, limits::table_points);
          },
          [](const RunSettings& settings) { return show(settings.table_points); }};
}

RunOption output_option() {
  return {"output",
          Role::output,
          "FILE",
          output_help,
          [](const Node& node, RunSettings& settings) { settings.output = read_output(node); },
          unset};
}

/// The library is opened with the materials, and only if one of them needs it.
RunOption cross_sections_option() {
  return {"cross_sections",
          Role::problem,
          "FILE",
          "The cross_sections.xml of a library of evaluated data (default: OPENMC_CROSS_SECTIONS)",
          [](const Node& node, RunSettings& settings) { settings.cross_sections = node.path(); },
          [](const RunSettings& settings) {
            return settings.cross_sections ? Value(settings.cross_sections->string()) : Value();
          }};
}

/// "none" takes back what a deck says.
template <auto member>
RunOption file_option(std::string_view name, std::string_view help) {
  return {name,
          Role::output,
          "FILE",
          help,
          [](const Node& node, RunSettings& settings) {
            if (!node.is("none")) settings.*member = NamedFile{node.path(), node.origin()};
          },
          unset};
}

RunOption checkpoint_interval_option() {
  return {"checkpoint_interval",
          Role::output,
          "SECONDS",
          "The least time between checkpoints; 0 is each step (default: 20 times what one takes)",
          [](const Node& node, RunSettings& settings) {
            read_field(node, settings.checkpoint_interval);
            if (!(settings.checkpoint_interval.value_or(0.0) >= 0.0)) node.must_be("at least 0, or \"auto\"");
          },
          unset};
}

std::vector<RunOption> make_options() {
  return {
      option<&Options::physics>("physics", Role::sampling, choices<Physics>(""), "The model (default: standard)"),
      option<&Options::particles>("particles", Role::sampling, "N",
                                  "Particles born in each step with an active source"),
      option<&Options::batches>("batches", Role::sampling, "N", "Batches for the error bars; 1 gives none"),
      option<&Options::seed>("seed", Role::sampling, "N", "The seed of the random numbers (default: 0)"),
      option<&Options::rng>("rng", Role::sampling, choices<Rng>(), "The random number generator"),
      option<&Options::capture>("capture", Role::sampling, choices<Capture>(), "The treatment of capture"),
      option<&Options::census_particles>("census_particles", Role::problem, "N",
                                         "Hold the census near this size; 0 leaves it alone (default: particles)"),
      option<&Options::energy_floor>("energy_floor", Role::problem, "EV",
                                     "A particle that slows below this ends there"),
      table_points_option(),
      option<&Options::max_events>("max_events", Role::speed, "N",
                                   "A history with more events in a step fails the run"),
      option<&Options::tracker>("tracker", Role::speed, "NAME", "The order of work; see \"neutral list\""),
      option<&Options::block_size>("block_size", Role::speed, "N", "Particles in a block of the tracker \"blocked\""),
      option<&Options::layout>("layout", Role::speed, choices<Layout>(), "How particles are stored"),
      option<&Options::lane_width>("lane_width", Role::speed, "N", "Particles side by side in the layout \"aosoa\""),
      option<&Options::lookup>("lookup", Role::speed, "NAME", "The cross-section search; see \"neutral list\""),
      option<&Options::tally>("tally", Role::speed, choices<TallyMode>(), "How threads add to the mesh"),
      option<&Options::schedule>("schedule", Role::speed, choices<Schedule>(""), "How threads share the work"),
      option<&Options::device>("device", Role::speed, "NAME", "Where to run; see \"neutral list\" (default: cpu)"),
      option<&Options::simd>("simd", Role::speed, choices<Simd>(), "The vector instructions"),
      option<&Options::threads>("threads", Role::speed, "N", "CPU threads (default: OpenMP's choice)"),
      option<&Options::parallel>("parallel", Role::speed, choices<Parallel>(""),
                                 "How the ranks of mpirun share the work"),
      output_option(),
      cross_sections_option(),
      file_option<&RunSettings::checkpoint>("checkpoint", "Keep the state of the run in this file, after steps"),
      checkpoint_interval_option(),
      file_option<&RunSettings::restart>("restart", "Go on from this checkpoint"),
  };
}

}  // namespace

std::string RunOption::flag() const { return option_flag(name); }

Override RunOption::given(const std::string& text) const { return option_override(name, values, text); }

const std::vector<RunOption>& run_options() {
  static const std::vector<RunOption> options = make_options();
  return options;
}

std::string deck_key(std::string_view key) { return deck_key(key, option_names()); }

Plugins load_plugins(const std::vector<std::string>& files, const Origin& origin) {
  Plugins plugins;
  for (const std::string& file : files) {
    // A bare name would be looked for among the system's libraries.
    void* library = dlopen((std::filesystem::path(".") / file).c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library != nullptr ? dlsym(library, "neutral_register") : nullptr;
    if (entry == nullptr) throw BadInput(origin, {}, dlerror());
    reinterpret_cast<decltype(&neutral_register)>(entry)(plugins);
  }
  return plugins;
}

Names option_names() {
  Names names;
  for (const RunOption& option : run_options()) names.push_back(option.name);
  return names;
}

RunSettings read_run(const Node& run, const Options& defaults) {
  if (const auto plugin = run.find("plugin"))
    plugin->fail("a deck cannot load code. Use --plugin on the command line.");
  RunSettings settings{defaults};
  for (const RunOption& option : run_options()) {
    if (const auto node = run.find(option.name)) option.read(*node, settings);
  }
  if (const auto json = run.find("json")) settings.json = json->boolean();
  if (const auto repeat = run.find("repeat")) settings.repeat = repeat->count(1, max_repeats);
  if (const auto warmup = run.find("warmup")) settings.warmup = warmup->count(0, max_repeats);
  if (const auto csv = run.find("csv")) settings.csv = csv->path();
  if (const auto vary = run.find("vary")) {
    for (const Node& axis : vary->is_list() ? vary->items() : std::vector{*vary}) settings.vary.push_back(axis.text());
  }
  Names names = option_names();
  names.insert(names.end(), {"json", "vary", "repeat", "warmup", "csv"});
  run.allow(names);
  return settings;
}

}  // namespace neutral::io
