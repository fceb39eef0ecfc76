// Checkpoints store these hashes, so what goes into them belongs to the format.

#include "checkpoint/fingerprint.h"

#include <map>
#include <type_traits>

#include "checkpoint/hash.h"

namespace neutral::core {
namespace {

class Digest {
 public:
  template <class... Values>
  Digest& operator()(const Values&... values) {
    (add(values), ...);
    return *this;
  }
  [[nodiscard]] std::uint64_t value() const { return hash_.value(); }

 private:
  template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  void add(T value) { hash_.add(std::as_bytes(std::span(&value, 1))); }

  template <std::ranges::contiguous_range Range>
  void add(const Range& values) {
    add(values.size());
    if constexpr (std::is_arithmetic_v<typename Range::value_type>) {
      hash_.add(std::as_bytes(std::span(values)));
    } else {
      for (const auto& value : values) add(value);
    }
  }
  template <class... Kinds>
  void add(const std::variant<Kinds...>& choice) {
    std::visit([&](const auto& held) { (*this)(choice.index(), held); }, choice);
  }
  template <class T>
  void add(const std::optional<T>& maybe) {
    add(maybe.has_value());
    if (maybe) add(*maybe);
  }

  void add(const CellValues& /*values*/) {}
  void add(const Isotropic& /*any*/) {}
  void add(const Box& box) { (*this)(box.lower, box.upper); }
  void add(const Sphere& sphere) { (*this)(sphere.centre, sphere.radius); }
  void add(const Cylinder& cylinder) { (*this)(cylinder.centre, cylinder.radius, cylinder.axis, cylinder.length); }
  void add(const Region& region) { (*this)(region.shape, region.material, region.density); }
  void add(const Table& table) { (*this)(table.energy_ev, table.barns); }
  void add(const Component& part) { (*this)(part.atoms, part.mass_ratio, part.scatter, part.capture); }
  void add(const OneSpeed& material) { (*this)(material.scatter, material.absorb); }
  void add(const Evaluated& material) { add(material.parts); }
  void add(const Evaluated::Part& part) {
    const Nuclide& nuclide = *part.nuclide;
    const auto [entry, is_new] = nuclides_.try_emplace(&nuclide);
    if (is_new) {
      entry->second =
          Digest()(nuclide.name, nuclide.mass_ratio, nuclide.kt_ev, nuclide.energy_ev, nuclide.reactions).value();
    }
    (*this)(part.atoms, entry->second);
  }
  void add(const nuclear::Reaction& reaction) { (*this)(reaction.mt, reaction.values); }
  void add(const Material& material) { (*this)(material.name, material.makeup, material.mixes); }
  void add(const Watt& watt) { (*this)(watt.a, watt.b); }
  void add(const Gaussian& gaussian) { (*this)(gaussian.mean, gaussian.sigma); }
  void add(const Histogram& histogram) { (*this)(histogram.edges, histogram.probabilities); }
  void add(const Beam& beam) { add(beam.along); }
  void add(const Cosine& cosine) { add(cosine.about); }
  void add(const Pulse& pulse) { (*this)(pulse.neutrons, pulse.time); }
  void add(const Rate& rate) { (*this)(rate.rate, rate.start, rate.stop); }
  void add(const Source& source) {
    (*this)(source.box, source.energy, source.direction, source.emission, source.shape);
  }
  void add(const Response& response) { (*this)(response.energy_ev, response.factor); }
  void add(const Zone& zone) {
    (*this)(zone.name, zone.box, zone.material, zone.faces, zone.scores, zone.group_edges, zone.by_nuclide,
            zone.response);
  }

  Hash hash_;
  std::map<const Nuclide*, std::uint64_t> nuclides_;  ///< many materials may share one
};

template <class... Values>
std::uint64_t digest(const Values&... values) {
  return Digest()(values...).value();
}

}  // namespace

Fingerprint fingerprint_of(const Problem& problem, const Options& settled) {
  const auto& [mesh, materials, regions, sources, tallies] = problem;
  return {digest(mesh.x, mesh.y, mesh.z, mesh.boundary),
          digest(materials),
          digest(regions),
          digest(sources),
          digest(tallies.scores, tallies.cell_errors, tallies.zones),
          digest(settled.physics),
          digest(settled.batches),
          digest(settled.seed),
          digest(settled.rng),
          digest(settled.capture),
          digest(settled.energy_floor)};
}

}  // namespace neutral::core
