// A tree walk recurses through two members of a class template.
// oracle: compile-error
#include <sycl/sycl.hpp>
#include <vector>

template <class T>
struct Node {
  T low, high;
  int left, right;
  bool leaf() const { return left < 0; }
};

template <class T>
class TreeView {
 public:
  explicit TreeView(const Node<T>* nodes) : nodes_(nodes) {}
  int count(T x) const { return visit(0, x); }

 private:
  int visit(int index, T x) const {
    const Node<T>& node = nodes_[index];
    if (x < node.low || x > node.high) return 0;
    return node.leaf() ? 1 : children(node, x);
  }
  int children(const Node<T>& node, T x) const;
  const Node<T>* nodes_;
};

template <class T>
int TreeView<T>::children(const Node<T>& node, T x) const {
  int found = 0;
  for (int child : {node.left, node.right}) found += this->visit(child, x);  // expect: kernel-recursion
  return found;
}

static int depth(const std::vector<Node<float>>& nodes, int at) {
  return nodes[at].leaf() ? 1 : 1 + depth(nodes, nodes[at].left);
}

int main() {
  sycl::queue q{sycl::property::queue::in_order{}};
  std::vector<Node<float>> nodes{{0, 8, 1, 2}, {0, 4, -1, -1}, {4, 8, -1, -1}};
  auto* device_nodes = sycl::malloc_device<Node<float>>(nodes.size(), q);
  int* hits = sycl::malloc_shared<int>(8, q);
  q.copy(nodes.data(), device_nodes, nodes.size());
  TreeView<float> tree(device_nodes);
  q.parallel_for(8, [=](sycl::id<1> i) { hits[i] = tree.count(float(i[0])); }).wait();
  const bool good = hits[4] == depth(nodes, 0);
  sycl::free(device_nodes, q);
  sycl::free(hits, q);
  return good ? 0 : 1;
}
