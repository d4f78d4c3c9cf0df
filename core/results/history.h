#pragma once

#include "compute/label.h"
#include "results/indices.h"

#include <QByteArray>
#include <QList>

#include <optional>
#include <span>

namespace kindred {

/// How a run's pseudo-labels came about. Images are indices into the run's, and "positive" is
/// wanted or shifted. It takes a byte for each image in at most `kMaxRounds` rounds, and one entry
/// each time that an image joins or leaves a bank.
class History {
public:
    static constexpr qsizetype kMaxRounds = 64;

    struct Round {
        int step = 0;
        /// For each image, its logit in sixteenths, rounded down. -128 is no score.
        QByteArray logits{};

        bool operator==(const Round&) const = default;
    };

    struct Entry {
        int step = 0;
        ImageIndex image{0};
        /// An answer, or `Label::Vetoed` when it leaves its bank.
        Label side = Label::None;
        /// The neighbor that drew it in: an image, or else one of the run's picks. It may have
        /// neither.
        ImageIndex parent{};
        PickIndex parentPick{};

        bool operator==(const Entry&) const = default;
    };

    History() = default;
    History(QList<Round> rounds, QList<Entry> entries);

    /// Steps must rise. Past the limit, the rounds that lie closest together are thinned out.
    void addRound(int step, std::span<const float> logits);
    void addEntry(const Entry& entry) { m_entries << entry; }

    const QList<Round>& rounds() const { return m_rounds; }
    /// Empty for a method without banks, whose pseudo-label is the side of 0.5 that a score is on.
    const QList<Entry>& entries() const { return m_entries; }

    /// The round that lies nearest to `step`.
    qsizetype roundAt(double step) const;
    /// NaN if it has no score.
    float logit(qsizetype round, ImageIndex image) const;

    /// The images that came to `side` in a round, surest first.
    ImageIndices added(qsizetype round, Label side) const;
    /// The images whose score crossed 0.5 in a round, those that moved most first.
    ImageIndices flipped(qsizetype round) const;

    /// When the image last came to the side that it ended on, or left one. Empty if it never did.
    std::optional<Entry> joined(ImageIndex image) const;
    /// That entry, then its parent's, and so on back to a seed, a label or a pick.
    QList<Entry> chain(ImageIndex image) const;

    bool operator==(const History&) const = default;

private:
    Label sideAt(qsizetype round, ImageIndex image) const;

    QList<Round> m_rounds;
    QList<Entry> m_entries;
};

} // namespace kindred
