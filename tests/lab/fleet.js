// The builders: what each builds, how, on how many workers and how fast.

const defaults = {
  workers: 1,
  collapses: true,
  assertions: true,
  arch: "x86_64",
  compiler: "clang",
  backends: null,
  passLines: true,
};

function builder(name, minutes, projects, options = {}) {
  return { ...defaults, name, minutes, projects: projects.split(" "), ...options };
}

export const fleet = [
  builder("llvm-x86_64-quick", 10, "llvm", { compiler: "gcc", backends: ["X86"] }),
  builder("clang-x86_64-fast", 14, "llvm clang", {
    workers: 2,
    collapses: false,
    assertions: false,
  }),
  builder("clang-aarch64-quick", 25, "llvm clang clang-tools-extra", {
    arch: "aarch64",
    backends: ["AArch64"],
  }),
  builder("lld-x86_64-release", 20, "llvm lld", { assertions: false, passLines: false }),
  builder("mlir-x86_64-shared", 18, "llvm mlir", { shared: true, backends: ["X86", "AMDGPU"] }),
  builder("amdgpu-offload", 30, "llvm clang lld", {
    shared: true,
    compiler: "gcc",
    backends: ["X86", "AMDGPU"],
    passLines: false,
  }),
  builder("lldb-aarch64", 35, "llvm clang lld lldb", {
    arch: "aarch64",
    backends: ["AArch64", "ARM"],
  }),
  builder("flang-aarch64", 45, "llvm clang mlir flang", {
    arch: "aarch64",
    compiler: "gcc",
    backends: ["AArch64"],
  }),
  builder("llvm-expensive-checks", 55, "llvm", { expensive: true, workers: 2 }),
  builder("clang-expensive-checks", 100, "llvm clang lld", {
    expensive: true,
    compiler: "gcc",
    passLines: false,
  }),
  builder("clang-x64-windows", 70, "llvm clang clang-tools-extra lld", {
    compiler: "msvc",
    passLines: false,
  }),
  builder(
    "monorepo-x86_64",
    25,
    "llvm clang clang-tools-extra lld lldb mlir flang compiler-rt libcxx",
    { workers: 3, collapses: false, passLines: false },
  ),
  builder("clangd-tsan", 60, "llvm clang clang-tools-extra", {
    sanitizer: "Thread",
    only: "clang-tools-extra",
    backends: ["X86"],
  }),
  builder("sanitizer-x86_64-fast", 75, "llvm clang lld mlir compiler-rt libcxx", {
    sanitizer: "Address",
    workers: 2,
    outside: "zorg",
    annotated: true,
    passLines: false,
  }),
  builder("sanitizer-aarch64-bootstrap", 150, "llvm clang lld compiler-rt libcxx", {
    sanitizer: "Address",
    arch: "aarch64",
    outside: "zorg",
    annotated: true,
    passLines: false,
  }),
  builder("clang-x86_64-test-suite", 65, "llvm clang compiler-rt", {
    outside: "test-suite",
    backends: ["X86"],
  }),
  builder("clang-ppc64le-test-suite", 90, "llvm clang compiler-rt", {
    outside: "test-suite",
    arch: "ppc64le",
    compiler: "gcc",
  }),
  builder("clang-x86_64-2stage", 130, "llvm clang lld", { twoStage: true, assertions: false }),
  builder("clang-aarch64-2stage", 180, "llvm clang mlir flang", {
    twoStage: true,
    arch: "aarch64",
    outside: "test-suite",
    workers: 2,
  }),
];

/** The configurations that a break can be confined to. */
export const configurations = {
  everywhere: () => true,
  assertions: (b) => b.assertions,
  "no assertions": (b) => !b.assertions,
  "expensive checks": (b) => Boolean(b.expensive),
  "address sanitizer": (b) => b.sanitizer === "Address",
  "shared libraries": (b) => Boolean(b.shared),
  "some backends": (b) => b.backends !== null,
  "aarch64 host": (b) => b.arch === "aarch64",
  "x86 host": (b) => b.arch === "x86_64",
  gcc: (b) => b.compiler === "gcc",
  windows: (b) => b.compiler === "msvc",
};

export const compiles = (b, { project, backend }) =>
  b.projects.includes(project) && (!backend || !b.backends || b.backends.includes(backend));

export const runsTestsOf = (b, component) =>
  compiles(b, component) && (!b.only || b.only === component.project);

export function cmakeOptions(b) {
  const runtimes = b.projects.filter((name) => ["compiler-rt", "libcxx"].includes(name));
  const projects = b.projects.filter((name) => name !== "llvm" && !runtimes.includes(name));
  return [
    "-DCMAKE_BUILD_TYPE=Release",
    `-DLLVM_ENABLE_ASSERTIONS=${b.assertions ? "ON" : "OFF"}`,
    `-DCMAKE_CXX_COMPILER=${{ clang: "clang++", gcc: "g++", msvc: "cl" }[b.compiler]}`,
    projects.length && `-DLLVM_ENABLE_PROJECTS=${projects.join(";")}`,
    runtimes.length && `-DLLVM_ENABLE_RUNTIMES=${runtimes.join(";")}`,
    b.backends && `-DLLVM_TARGETS_TO_BUILD=${b.backends.join(";")}`,
    b.expensive && "-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON",
    b.shared && "-DBUILD_SHARED_LIBS=ON",
    b.sanitizer && `-DLLVM_USE_SANITIZER=${b.sanitizer}`,
    `-DLLVM_LIT_ARGS=${b.passLines ? "-v" : "-sv"}`,
  ].filter(Boolean);
}
