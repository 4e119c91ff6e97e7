#pragma once
#include <stdexcept>
#include <string>

#define LA_THROW(type, message) throw type(std::string("la: ") + message)
#define LA_CHECK(cond, message) \
  do {                          \
    if (!(cond)) LA_THROW(std::out_of_range, message); \
  } while (false)
