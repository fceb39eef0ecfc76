// [[sources]].

#include "cell_files.h"
#include "neutral/limits.h"
#include "sections.h"

namespace neutral::io {
namespace {

Box read_box(const Node& source, const Mesh& mesh) {
  source.exclude({"lower", "upper"}, {"point"});
  if (const auto point = source.find("point")) {
    const Vector position = read_position(*point, mesh);
    return {position, position};
  }
  if (!source.find("lower") && !source.find("upper"))
    source.fail("needs a point, or a box with lower and upper, or a shape.");
  return {read_position(source.at("lower"), mesh), read_position(source.at("upper"), mesh)};
}

Spectrum read_spectrum(const Node& energy) {
  if (!energy.is_table()) return energy.number();
  energy.allow({"watt", "gaussian", "histogram"});
  if (energy.members().size() != 1) energy.fail("must have exactly one of watt, gaussian and histogram.");
  if (const auto watt = energy.find("watt")) {
    watt->allow({"a", "b"});
    return Watt{watt->at("a").number(), watt->at("b").number()};
  }
  if (const auto gaussian = energy.find("gaussian")) {
    gaussian->allow({"mean", "sigma"});
    return Gaussian{gaussian->at("mean").number(), gaussian->at("sigma").number()};
  }
  const Node histogram = energy.at("histogram");
  histogram.allow({"edges", "probabilities"});
  return Histogram{histogram.at("edges").numbers(), histogram.at("probabilities").numbers()};
}

Direction read_angles(const std::optional<Node>& direction) {
  if (!direction || direction->is("isotropic")) return Isotropic{};
  if (direction->is_list()) return Beam{read_direction(*direction)};
  if (!direction->is_table()) direction->must_be("\"isotropic\", a beam [u, v, w], or { cosine = [u, v, w] }");
  direction->allow({"cosine"});
  return Cosine{read_direction(direction->at("cosine"))};
}

std::variant<Pulse, Rate> read_emission(const Node& source) {
  source.exclude({"neutrons", "time"}, {"rate", "start", "stop"});
  if (source.find("rate") || source.find("start") || source.find("stop")) {
    return Rate{source.at("rate").number(), source.number_or("start", Rate{}.start),
                source.number_or("stop", Rate{}.stop)};
  }
  return Pulse{source.number_or("neutrons", Pulse{}.neutrons), source.number_or("time", Pulse{}.time)};
}

/// Its values come when a solver is made, or from the host.
void read_cell_shape(const Node& shape, Deck& deck) {
  if (shape.is_table()) {
    add_cell_file(shape, deck).sources.push_back(deck.problem.sources.size());
  } else if (!shape.is("host")) {
    shape.must_be(R"({ file = ..., dataset = ... }, or "host")");
  } else if (!deck.hosted) {
    shape.fail(R"(is "host", but no host code is here to set it. Give { file = ..., dataset = ... }.)");
  }
}

}  // namespace

void read_sources(const Node& sources, Deck& deck) {
  for (const Node& node : sources.items(limits::sources)) {
    node.allow(
        {"lower", "upper", "point", "shape", "energy", "direction", "neutrons", "time", "rate", "start", "stop"});
    node.exclude({"lower", "upper", "point"}, {"shape"});
    const std::optional<Node> shape = node.find("shape");
    if (shape) read_cell_shape(*shape, deck);
    deck.problem.sources.push_back({shape ? Box{} : read_box(node, deck.problem.mesh), read_spectrum(node.at("energy")),
                                    read_angles(node.find("direction")), read_emission(node),
                                    shape ? std::optional(CellValues()) : std::nullopt});
  }
}

}  // namespace neutral::io
