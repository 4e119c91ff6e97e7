#include "io.hpp"
#include <cstdio>

bool write_checkpoint(const void* data, std::size_t bytes) {
  std::FILE* file = std::tmpfile();
  if (!file) return false;
  const bool complete = std::fwrite(data, 1, bytes, file) == bytes;  // expect: device-pointer-on-host
  std::fclose(file);
  return complete;
}
