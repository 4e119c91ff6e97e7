#pragma once
struct Fixed {
  explicit Fixed(int v);
  int operator*(int k) const;
  int raw;
};
