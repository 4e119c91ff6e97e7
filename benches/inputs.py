"""Generated inputs, each of which grows in one way."""

from collections.abc import Callable

Files = dict[str, str]

HEAD = "#include <sycl/sycl.hpp>\n#include <vector>\n\n"


def step(index: int, wait: str = ".wait()") -> str:
    """A function of ten lines with one kernel."""
    return f"""float step_{index}(sycl::queue &q, size_t n) {{
  std::vector<float> host(n, {index}.0f);
  float *data = sycl::malloc_device<float>(n, q);
  q.memcpy(data, host.data(), n * sizeof(float)).wait();
  q.parallel_for(n, [=](sycl::id<1> i) {{ data[i] = data[i] * 2.0f + {index}.0f; }}).wait();
  q.memcpy(host.data(), data, n * sizeof(float)){wait};
  sycl::free(data, q);
  return host[0];
}}

"""


def program() -> str:
    """About 100 lines, with one mistake."""
    steps = "".join(step(index) for index in range(8)) + step(8, wait="")
    calls = "".join(f"  sum += step_{index}(q, 64);\n" for index in range(9))
    return f"{HEAD}{steps}int main() {{\n  sycl::queue q;\n  float sum = 0;\n{calls}  return sum < 0;\n}}\n"


def files(scale: int) -> Files:
    return {f"part_{index // 20}/file_{index}.cpp": HEAD + step(index) for index in range(300 * scale)}


def kernels(scale: int) -> Files:
    return {"a.cpp": HEAD + "".join(step(index) for index in range(300 * scale))}


def function_length(scale: int) -> Files:
    lines = "".join(
        f"  float v{index} = data[0];\n  q.single_task([=] {{ data[1] += v{index}; }}).wait();\n"
        for index in range(300 * scale)
    )
    body = f"  float *data = sycl::malloc_shared<float>(2, q);\n{lines}  sycl::free(data, q);\n"
    return {"a.cpp": f"{HEAD}void run(sycl::queue &q) {{\n{body}}}\n"}


def call_depth(scale: int) -> Files:
    """A hundred chains, which stay within the limit of 64 calls."""
    depth, text = 6 * scale, HEAD
    for chain in range(100):
        text += f"int f{chain}_0(int a) {{ return a; }}\n"
        text += "".join(f"int f{chain}_{n + 1}(int a) {{ return f{chain}_{n}(a + 1); }}\n" for n in range(depth))
        text += f"void run_{chain}(sycl::queue &q, int *p) {{ q.single_task([=] {{ *p = f{chain}_{depth}(*p); }}); }}\n"
    return {"a.cpp": text}


def findings(scale: int) -> Files:
    return {"a.cpp": HEAD + "".join(step(index, wait="") for index in range(300 * scale))}


def log(scale: int) -> Files:
    lines = "".join(
        f"icpx -fsycl -O2 -c file_{index}.cpp -o file_{index}.o\n"
        f"file_{index}.cpp:3:7: warning: unused variable 'n' [-Wunused-variable]\n"
        for index in range(20_000 * scale)
    )
    return {"build.log": lines + "ld: main.cpp:(.text+0x1f): undefined reference to `sycl::_V1::queue::wait()'\n"}


GROWING: dict[str, Callable[[int], Files]] = {
    "files": files,
    "kernels": kernels,
    "function length": function_length,
    "call depth": call_depth,
    "findings": findings,
    "log": log,
}
