#include "neutral/io/time_steps.h"

#include <fmt/format.h>

#include "neutral/limits.h"

namespace neutral::io {

TimeSteps read_time(const Node& node) {
  node.allow({"step", "steps", "edges"});
  node.exclude({"step", "steps"}, {"edges"});
  TimeSteps time{{0.0}};
  if (const auto edges = node.find("edges")) {
    const std::vector<Node> items = edges->items();
    if (items.size() < 2 || std::ssize(items) > max_steps + 1) {
      edges->must_be(fmt::format("a list of 2 to {} times", max_steps + 1));
    }
    if (items[0].number() != 0.0) items[0].must_be("0, where the clock starts");
    for (std::size_t n = 1; n < items.size(); ++n) {
      if (items[n].finite() <= time.edges.back()) {
        items[n].must_be(fmt::format("above the edge before it, {}", time.edges.back()));
      }
      time.edges.push_back(items[n].number());
    }
  } else {
    time.step = node.at("step").positive();
    const std::int64_t steps = node.at("steps").count(1, max_steps);
    for (std::int64_t n = 1; n <= steps; ++n) time.edges.push_back(static_cast<double>(n) * time.step);
  }
  if (time.edges.back() > limits::magnitude) {
    node.at(time.step > 0.0 ? "step" : "edges")
        .fail(fmt::format("ends the run at {} s, but the limit is {} s.", time.edges.back(), limits::magnitude));
  }
  return time;
}

}  // namespace neutral::io
