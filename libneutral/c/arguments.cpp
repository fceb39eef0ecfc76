#include "c/arguments.h"

#include <cstring>
#include <new>

namespace neutral::c {

Score score_named(const std::string& key, std::string_view text) {
  constexpr std::int32_t highest_mt = 999;
  for (std::int32_t mt = 1; text.starts_with("mt") && mt <= highest_mt; ++mt) {
    if (text == name(reaction_score(mt))) return reaction_score(mt);
  }
  return named<Score>(key, text, ", or a reaction from mt1 to mt999");
}

std::vector<std::string_view> words_of(const char* list) {
  constexpr std::string_view gaps = " ,\t\n";
  const std::string_view text = list != nullptr ? list : "";
  std::vector<std::string_view> words;
  for (std::size_t at = text.find_first_not_of(gaps); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(gaps, at);
    words.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(gaps, end);
  }
  return words;
}

void* allocate(std::size_t bytes) {
  void* memory = std::malloc(std::max<std::size_t>(bytes, 1));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

char* allocate_text(const std::string& text) {
  return static_cast<char*>(std::memcpy(allocate(text.size() + 1), text.c_str(), text.size() + 1));
}

neutral_mesh describe(const Mesh& mesh) {
  const auto axis = [](const std::vector<double>& edges) {
    return edges.empty() ? neutral_axis{}
                         : neutral_axis{edges.front(), edges.back(), std::ssize(edges) - 1, edges.data()};
  };
  return {axis(mesh.x), axis(mesh.y), axis(mesh.z)};
}

neutral_particle describe(const Particle& particle) {
  neutral_particle result{};
  std::ranges::copy(particle.position, result.position);
  std::ranges::copy(particle.direction, result.direction);
  std::ranges::copy(particle.cell, result.cell);
  std::ranges::copy(particle.identity, result.identity);
  result.energy_ev = particle.energy_ev;
  result.weight = particle.weight;
  result.batch = particle.batch;
  result.wait = particle.wait;
  return result;
}

}  // namespace neutral::c

void neutral_free(void* result) { std::free(result); }
