// `new`, `vector` and `malloc` all give USM here, through the project's own definitions.
// oracle: ok
#include "managed.hpp"
#include <memory>

namespace rt {
struct Camera : Managed {
  float exposure = 2.f;
  const char* debug_name = nullptr;
};

bool develop(std::size_t n) {
  std::string name = "main camera";
  Camera* camera = new Camera;
  camera->debug_name = name.c_str();
  auto spare = std::make_unique<Camera>();
  vector<float> film(n, 1.f);
  float* print = static_cast<float*>(malloc(n * sizeof(float)));

  queue().parallel_for(n, [=, negative = film.data(), second = spare.get()](std::size_t i) {
    print[i] = camera->debug_name ? negative[i] * camera->exposure * second->exposure : 0.f;
  });
  queue().wait();

  const bool good = print[n - 1] == 4.f;
  free(print);
  delete camera;
  return good;
}
}  // namespace rt

int main() { return rt::develop(100) ? 0 : 1; }
