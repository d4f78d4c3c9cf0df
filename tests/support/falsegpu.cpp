// Preloaded, this makes LibTorch claim a GPU on which nothing runs.

namespace torch::cuda {

// NOLINTNEXTLINE(readability-identifier-naming,misc-use-internal-linkage): it replaces LibTorch's.
[[gnu::visibility("default")]] bool is_available()
{
    return true;
}

} // namespace torch::cuda
