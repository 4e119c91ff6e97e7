#pragma once
#include <cstddef>

bool write_checkpoint(const void* data, std::size_t bytes);
