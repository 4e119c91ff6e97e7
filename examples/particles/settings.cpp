#include "settings.hpp"

#include <cstdlib>

int setting(const std::string& name, int fallback) {
  const char* value = std::getenv(name.c_str());
  return value ? std::atoi(value) : fallback;
}
