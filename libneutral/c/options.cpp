// Options by name, from C.

#include <charconv>
#include <cmath>
#include <type_traits>

#include "c/arguments.h"
#include "c/handles.h"

using namespace neutral;
using namespace neutral::c;

namespace {

template <class T>
bool parse(std::string_view text, T& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

template <class T>
void read(const std::string& key, std::string_view text, T& field) {
  if constexpr (std::is_enum_v<T>) {
    field = named<T>(key, text);
  } else if constexpr (std::is_arithmetic_v<T>) {
    if (T value{}; parse(text, value)) {
      field = value;
      return;
    }
    // A count may be written as 1e6. Above 2^53 it may have lost digits.
    double number = 0.0;
    if (!parse(text, number) || number != std::floor(number) || number < 0.0 || number > 0x1p53) {
      const char* const kind = std::is_integral_v<T> ? "a whole number, >= 0 and exact" : "a number";
      throw InputError(key, fmt::format("is '{}'. It must be {}.", text, kind));
    }
    field = static_cast<T>(number);
  } else {
    field = text;
  }
}

template <class T>
void read(const std::string& key, std::string_view text, std::optional<T>& field) {
  std::optional<T> value;
  if (text != "auto") read(key, text, value.emplace());
  field = value;
}

template <class T>
std::string show(const T& field) {
  if constexpr (std::is_enum_v<T>) {
    return std::string(name(field));
  } else {
    return fmt::format("{}", field);
  }
}

template <class T>
std::string show(const std::optional<T>& field) {
  return field ? show(*field) : "auto";
}

struct Option {
  std::string_view name;
  void (*set)(const std::string& key, std::string_view text, Options& options);
  std::string (*get)(const Options& options);
};

template <auto member>
constexpr Option option(std::string_view name) {
  return {name,
          [](const std::string& key, std::string_view text, Options& options) { read(key, text, options.*member); },
          [](const Options& options) { return show(options.*member); }};
}

constexpr std::array all_options{
    option<&Options::physics>("physics"),
    option<&Options::particles>("particles"),
    option<&Options::batches>("batches"),
    option<&Options::seed>("seed"),
    option<&Options::rng>("rng"),
    option<&Options::capture>("capture"),
    option<&Options::census_particles>("census_particles"),
    option<&Options::energy_floor>("energy_floor"),
    option<&Options::max_events>("max_events"),
    option<&Options::device>("device"),
    option<&Options::tracker>("tracker"),
    option<&Options::lookup>("lookup"),
    option<&Options::layout>("layout"),
    option<&Options::lane_width>("lane_width"),
    option<&Options::block_size>("block_size"),
    option<&Options::tally>("tally"),
    option<&Options::schedule>("schedule"),
    option<&Options::simd>("simd"),
    option<&Options::threads>("threads"),
    option<&Options::parallel>("parallel"),
};

const Option& option_named(const char* name) {
  const std::string_view wanted = given("the option's name", name);
  std::vector<std::string_view> names;
  for (const Option& option : all_options) {
    if (option.name == wanted) return option;
    names.push_back(option.name);
  }
  throw InputError("run", fmt::format("has no option '{}'. Its options are {}.", wanted, joined(names, ", ")));
}

void set_option(Options& options, const char* name, const char* text) {
  const Option& option = option_named(name);
  const std::string key = fmt::format("run.{}", option.name);
  option.set(key, given(key, text), options);
}

std::vector<std::string> choices_of(std::string_view option) {
  const Offer offered = offer();
  if (option == "tracker") return offered.trackers;
  if (option == "lookup") return offered.lookups;
  if (option == "device") return offered.devices;
  if (option != "simd") {
    throw InputError("option", fmt::format("is '{}'. It must be one of tracker, lookup, simd, device.", option));
  }
  std::vector<std::string> names(offered.simd.size());
  std::ranges::transform(offered.simd, names.begin(), [](Simd simd) { return show(simd); });
  return names;
}

int event_number(std::optional<Event> event) {
  if (!event) return NEUTRAL_EVENT_START;
  if (event == Event::facet) return NEUTRAL_EVENT_FACET;
  return event == Event::collision ? NEUTRAL_EVENT_COLLISION : NEUTRAL_EVENT_CENSUS;
}

}  // namespace

neutral_status neutral_set_option(neutral_problem* problem, const char* name, const char* value) {
  return guarded(problem, [&] { set_option(problem->options, name, value); });
}

neutral_status neutral_set_option_number(neutral_problem* problem, const char* name, double value) {
  // An exponent tells read() that a large count may not be exact.
  return guarded(problem, [&] {
    const std::string text = std::abs(value) > 0x1p53 ? fmt::format("{:.16e}", value) : show(value);
    set_option(problem->options, name, text.c_str());
  });
}

neutral_status neutral_get_option(neutral_solver* solver, const char* name, char** value) {
  return guarded(solver, [&] {
    char*& text = *given("value", value);
    text = allocate_text(option_named(name).get(solver->started().options()));
  });
}

neutral_status neutral_get_choices(neutral_problem* problem, const char* option, char** choices) {
  return guarded(problem, [&] {
    char*& text = *given("choices", choices);
    text = allocate_text(joined(choices_of(given("option", option)), " "));
  });
}

neutral_status neutral_set_stream(neutral_problem* problem, void* stream) {
  return guarded(problem, [&] { problem->options.stream = stream; });
}

neutral_status neutral_set_block(neutral_problem* problem, const neutral_block* block) {
  return guarded(problem, [&] {
    problem->options.block = Block{std::to_array(given("block", block)->lower), std::to_array(block->upper)};
  });
}

neutral_status neutral_set_observer(neutral_problem* problem, neutral_observer observer, void* context) {
  return guarded(problem, [&] {
    problem->options.observer = nullptr;
    if (observer == nullptr) return;
    problem->options.observer = [=](const Observation& seen) {
      const neutral_observation observation{describe(seen.particle), event_number(seen.event), seen.elapsed, seen.last};
      observer(&observation, context);
    };
  });
}
