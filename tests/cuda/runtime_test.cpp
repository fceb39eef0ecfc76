// The library as a guest in a host that calls CUDA itself.

#include <cuda_runtime_api.h>

#include <chrono>
#include <thread>

#include "on_gpu.h"

namespace neutral::test {
namespace {

TEST_F(OnGpu, WorkIsQueuedBehindTheHostsOnItsStream) {
  const Problem problem = medley(Physics::standard, {40, 30});
  const std::vector<double> density = scrambled(problem.mesh.cell_count(), 0.1, 3.0);
  const auto ready = to_device(density);
  const auto array = to_device(std::vector(density.size(), -1.0));
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess);
  {
    Options options = gpu_options(1000, 2);
    options.stream = stream;
    Solver gpu(problem, options);
    // Until the stream has passed this pause, the array holds densities that would be refused.
    const auto pause = [](void* /*data*/) { std::this_thread::sleep_for(std::chrono::milliseconds(200)); };
    ASSERT_EQ(cudaLaunchHostFunc(stream, pause, nullptr), cudaSuccess);
    ASSERT_EQ(
        cudaMemcpyAsync(array.data(), ready.data(), density.size() * sizeof(double), cudaMemcpyDeviceToDevice, stream),
        cudaSuccess);
    gpu.set_density(device_cell_array(array.data(), problem.mesh));
    Solver cpu(problem, reference_options(options));
    cpu.set_density(density);
    EXPECT_TRUE(same_histories(run(gpu, medley_step), run(cpu, medley_step)));
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST_F(OnGpu, AHostArrayThatIsMarkedAsTheDevicesIsRefused) {
  const Problem problem = medley(Physics::standard, {4, 4});
  Solver solver(problem, gpu_options(100, 2));
  std::vector<double> values(16, 1.0);
  EXPECT_THROW(solver.set_density(device_cell_array(values.data(), problem.mesh)), InputError);
  EXPECT_THROW(solver.add_energy_deposition(device_cell_array(values.data(), problem.mesh)), InputError);
  EXPECT_GT(solver.advance(medley_step).collisions, 0);
}

TEST_F(OnGpu, TooLittleMemoryIsAnErrorThatTheHostDoesNotInherit) {
  const Mesh mesh = make_mesh({{0, 0, 0}, {1, 1, 1}}, {4000, 4000}, Boundary::vacuum);
  try {
    const Solver solver(empty(mesh, pulse(extent(mesh))), gpu_options(10'000, 10'000));
    ADD_FAILURE() << "it found 5 TB for the tallies";
  } catch (const RunError& error) {
    EXPECT_NE(std::string(error.what()).find("has too little memory"), std::string::npos) << error.what();
  }
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
  EXPECT_GT(run(medley(Physics::standard, {4, 4}), gpu_options(100, 2), medley_step).steps[0].collisions, 0);
}

TEST_F(OnGpu, TheHostsCurrentDeviceStaysAsItWas) {
  if (core::gpu::count_devices().count < 2) GTEST_SKIP() << "needs two GPUs";
  const auto current = [] {
    int number = -1;
    cudaGetDevice(&number);
    return number;
  };
  Options options = gpu_options(100, 2);
  options.device = "cuda:1";
  {
    Solver solver(medley(Physics::standard, {4, 4}), options);
    solver.advance(medley_step, [&](double /*done*/) { return current() == 0; });
    EXPECT_EQ(current(), 0);
  }
  EXPECT_EQ(current(), 0);
}

}  // namespace
}  // namespace neutral::test
