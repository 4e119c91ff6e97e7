#pragma once
#include <string>

int setting(const std::string& name, int fallback);
