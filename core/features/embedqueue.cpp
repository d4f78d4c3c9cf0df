#include "features/embedqueue.h"

#include <algorithm>
#include <random>
#include <ranges>

#include "base/translation.h"

namespace kindred {
namespace {

using namespace std::chrono_literals;

/// So many images take long enough that what the cache held is worth showing before them.
constexpr qsizetype kLongWait = 200;

} // namespace

EmbedQueue::EmbedQueue(const Items& items, Embedded known, QString stage, const Job& job,
                       const EmbedWatcher& watcher)
    : m_items(&items), m_stage(std::move(stage)), m_job(&job), m_watcher(&watcher),
      m_embedded(std::move(known)), m_waiting(items.size()), m_nextPartial(3s)
{
    for (qsizetype i = items.size() - 1; i >= 0; --i) {
        if (m_embedded.files.at(i).isPending()) {
            m_order.push_back(i);
            m_waiting[i] = true;
            if (watcher.urgent) {
                m_indexOf.insert(items[i], i);
            }
        }
    }
    m_left = std::ssize(m_order);
    m_done = items.size() - m_left;
    if (watcher.partial) {
        std::ranges::shuffle(m_order, std::mt19937(1));
    }
    if (m_left >= kLongWait) {
        publish();
    }
}

qsizetype EmbedQueue::waiting() const
{
    const std::scoped_lock lock(m_mutex);
    return m_left;
}

std::optional<qsizetype> EmbedQueue::take()
{
    const std::scoped_lock lock(m_mutex);
    const Items urgent = m_watcher->urgent ? m_watcher->urgent() : Items();
    for (const ItemId item : std::views::reverse(urgent)) {
        if (const qsizetype index = m_indexOf.value(item, -1); index >= 0 && m_waiting[index]) {
            m_order.push_back(index);
        }
    }
    while (!m_order.empty()) {
        const qsizetype index = m_order.back();
        m_order.pop_back();
        if (m_waiting[index]) {
            m_waiting[index] = false;
            --m_left;
            return index;
        }
    }
    return std::nullopt;
}

void EmbedQueue::putBack(qsizetype index)
{
    const std::scoped_lock lock(m_mutex);
    m_order.push_back(index);
    m_waiting[index] = true;
    ++m_left;
}

void EmbedQueue::finish(qsizetype index, const EmbeddedFile& file, bool computed)
{
    if (m_watcher->skipped && !file.problem.isEmpty()) {
        m_watcher->skipped(m_items->at(index), file.problem.text());
    }
    std::unique_lock lock(m_mutex);
    m_embedded.files[index] = file;
    m_embedded.computed += computed ? 1 : 0;
    const double seconds = m_clock.isValid() ? static_cast<double>(m_clock.elapsed()) / 1000 : 0;
    m_job->report({m_embedded.computed > 0 ? m_stage : kindred::tr("Checking files"), ++m_done,
                   m_items->size(), Progress::Unit::Images,
                   seconds > 0.5 ? static_cast<double>(m_embedded.computed) / seconds : 0});
    // The end is the next thing to hear of, if it is that near.
    const bool due = m_nextPartial.hasExpired() && m_left > 0;
    lock.unlock();
    if (due) {
        publish();
    }
}

void EmbedQueue::startClock()
{
    const std::scoped_lock lock(m_mutex);
    m_clock.start();
}

void EmbedQueue::publish()
{
    const std::scoped_lock lock(m_mutex);
    if (m_watcher->partial && std::exchange(m_published, m_done) < m_done) {
        // Whoever hears of it works on all that is done, and must take only a little of the time.
        m_nextPartial.setRemainingTime(5s + m_done * 1ms);
        m_watcher->partial(m_embedded);
    }
}

Embedded EmbedQueue::result() const
{
    const std::scoped_lock lock(m_mutex);
    return m_embedded;
}

} // namespace kindred
