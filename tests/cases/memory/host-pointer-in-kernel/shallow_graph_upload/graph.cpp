#include "graph.hpp"

Graph::Graph(int vertices) : offsets_(vertices + 1), weights_(vertices, 0.5f) {
  for (int v = 0; v <= vertices; ++v) offsets_[v] = v;
}
