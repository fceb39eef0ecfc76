// [boundary] and [[regions]].

#include "cell_files.h"
#include "neutral/limits.h"
#include "sections.h"

namespace neutral::io {
namespace {

void read_boundary(const Node& boundary, Mesh& mesh) {
  boundary.allow(names_list<Face>());
  for (const Node& side : boundary.members()) {
    const Face face = *from_name<Face>(side.name());
    const auto kind = read_name<Boundary>(side);
    if (face < Face::z_min || mesh.dimensions() == 3) {
      mesh.boundary.at(static_cast<std::size_t>(face)) = kind;
    } else if (kind == Boundary::vacuum) {
      side.fail("is \"vacuum\", but a mesh without z is infinite in z, so nothing can leak there.");
    }
  }
}

}  // namespace

Mesh read_bounded_mesh(const Node& root) {
  Mesh mesh = read_mesh(root.at("mesh"));
  if (const auto boundary = root.find("boundary")) read_boundary(*boundary, mesh);
  return mesh;
}

void read_regions(const Node& regions, Deck& deck) {
  for (const Node& node : regions.items(limits::regions)) {
    node.allow({"lower", "upper", "sphere", "cylinder", "material", "density"});
    Region region{read_shape(node, deck.problem.mesh), node.at("material").text()};
    if (region.material != "void" || node.find("density")) {
      const Node density = node.at("density");
      if (density.is_table()) {
        add_cell_file(density, deck).regions.push_back(deck.problem.regions.size());
        region.density = CellValues{};
      } else {
        region.density = density.number();
      }
    }
    deck.problem.regions.push_back(std::move(region));
  }
}

}  // namespace neutral::io
