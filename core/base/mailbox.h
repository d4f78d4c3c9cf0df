#pragma once

#include <mutex>
#include <utility>

namespace kindred {

/// A value that workers write as often as they like and another thread collects at its own pace.
template <typename T>
class Mailbox {
public:
    /// Calls `change` with the value, under the lock.
    template <typename Change>
    void update(const Change& change)
    {
        const std::scoped_lock lock(m_mutex);
        change(m_value);
    }

    void put(T value)
    {
        update([&](T& held) { held = std::move(value); });
    }

    T peek() const
    {
        const std::scoped_lock lock(m_mutex);
        return m_value;
    }

    /// Leaves it empty.
    T take()
    {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_value, {});
    }

private:
    mutable std::mutex m_mutex;
    T m_value{};
};

} // namespace kindred
