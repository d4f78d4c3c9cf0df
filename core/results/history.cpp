#include "results/history.h"

#include <Qt>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace kindred {
namespace {

constexpr float kPerLogit = 16;
constexpr qint8 kNoScore = -128;

} // namespace

History::History(QList<Round> rounds, QList<Entry> entries)
    : m_rounds(std::move(rounds)), m_entries(std::move(entries))
{
}

void History::addRound(int step, std::span<const float> logits)
{
    QByteArray bytes(std::ssize(logits), Qt::Uninitialized);
    std::ranges::transform(logits, bytes.begin(), [](float logit) {
        return std::isnan(logit)
                   ? kNoScore
                   : static_cast<qint8>(std::clamp(std::floor(logit * kPerLogit), -127.F, 127.F));
    });
    m_rounds << Round{step, bytes};
    if (m_rounds.size() > kMaxRounds) {
        m_rounds.removeAt(
            std::ranges::min(std::views::iota(qsizetype{1}, kMaxRounds), {}, [this](qsizetype i) {
                return m_rounds.at(i + 1).step - m_rounds.at(i - 1).step;
            }));
    }
}

qsizetype History::roundAt(double step) const
{
    return std::ranges::min_element(
               m_rounds, {}, [step](const Round& round) { return std::abs(round.step - step); }) -
           m_rounds.begin();
}

float History::logit(qsizetype round, ImageIndex image) const
{
    const auto stored = static_cast<qint8>(m_rounds[round].logits[image]);
    return stored == kNoScore ? NAN : (static_cast<float>(stored) + 0.5F) / kPerLogit;
}

Label History::sideAt(qsizetype round, ImageIndex image) const
{
    const float value = round < 0 ? NAN : logit(round, image);
    if (std::isnan(value)) {
        return Label::None;
    }
    return value > 0 ? Label::Positive : Label::Negative;
}

ImageIndices History::added(qsizetype round, Label side) const
{
    ImageIndices images;
    const int after = round > 0 ? m_rounds[round - 1].step : -1;
    for (const Entry& entry : m_entries) {
        if (entry.side == side && entry.step > after && entry.step <= m_rounds[round].step) {
            images << entry.image;
        }
    }
    if (m_entries.isEmpty()) {
        for (const ImageIndex image : indicesUpTo<ImageIndex>(m_rounds[round].logits.size())) {
            if (sideAt(round, image) == side && sideAt(round - 1, image) != side) {
                images << image;
            }
        }
        std::ranges::stable_sort(images, std::greater(),
                                 [&](ImageIndex image) { return std::abs(logit(round, image)); });
    }
    return images;
}

ImageIndices History::flipped(qsizetype round) const
{
    ImageIndices images;
    for (const ImageIndex image :
         indicesUpTo<ImageIndex>(round > 0 ? m_rounds[round].logits.size() : 0)) {
        if (sideAt(round, image) != sideAt(round - 1, image)) {
            images << image;
        }
    }
    std::ranges::stable_sort(images, std::greater(), [&](ImageIndex image) {
        return std::abs(logit(round, image) - logit(round - 1, image));
    });
    return images;
}

std::optional<History::Entry> History::joined(ImageIndex image) const
{
    if (!m_entries.isEmpty()) {
        const auto last = std::ranges::find_last(m_entries, image, &Entry::image);
        return last.empty() ? std::nullopt : std::optional(last.front());
    }
    qsizetype round = m_rounds.size() - 1;
    const Label side = sideAt(round, image);
    if (side == Label::None) {
        return std::nullopt;
    }
    while (sideAt(round - 1, image) == side) {
        --round;
    }
    return Entry{m_rounds[round].step, image, side};
}

QList<History::Entry> History::chain(ImageIndex image) const
{
    // A parent joined before its child, so one pass backwards meets every link in turn.
    QList<Entry> links;
    for (const Entry& entry : std::views::reverse(m_entries)) {
        if (entry.image == image && entry.side != Label::Vetoed &&
            (links.isEmpty() || entry.side == links.last().side)) {
            links << entry;
            image = entry.parent;
        }
    }
    return links;
}

} // namespace kindred
