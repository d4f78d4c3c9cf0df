#include "bench/driftsets.h"

#include "base/errors.h"
#include "bench/corruptions.h"
#include "bench/imagesets.h"
#include "dataset/filehashes.h"
#include "dataset/scanner.h"
#include "features/encoderchoice.h"
#include "pipeline/embed.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>
#include <QSaveFile>

#include <numeric>
#include <set>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Enough for a reference, a pool and held-out images, which bounds the embedding.
constexpr qsizetype kClean = 2600;
constexpr qsizetype kShifted = 1400;
constexpr qsizetype kShiftedAtHalf = 1050;
constexpr std::int64_t kSetSize = 1000;
constexpr std::int64_t kHeldOut = 500;

Result<Items> corruptedCopies(const Items& originals, ShiftKind shift)
{
    const QDir folder(cacheFolder() +
                      u"/image-sets/eurosat-shift%1"_s.arg(std::to_underlying(shift)));
    folder.mkpath(u"."_s);
    Items copies;
    for (int i = 0; i < originals.size(); ++i) {
        const auto kind = shift == ShiftKind::FaintBlur
                              ? Corruption::Blur
                              : static_cast<Corruption>(i % kCorruptionKinds);
        const int fixedLevel = shift == ShiftKind::Strong ? kCorruptionLevels - 1 : 0;
        const int level =
            shift == ShiftKind::Mixed ? i / kCorruptionKinds % kCorruptionLevels : fixedLevel;
        std::mt19937_64 random(i);
        QSaveFile file(folder.filePath(u"%1.png"_s.arg(i)));
        const bool present =
            QFile::exists(file.fileName()) ||
            (file.open(QIODevice::WriteOnly) &&
             corrupted(QImage(originals[i].path()), kind, level, random).save(&file, "PNG") &&
             file.commit());
        if (!present) {
            return fail("Cannot write %1: %2.", file.fileName(), file.errorString());
        }
        copies << ItemId::of(file.fileName());
    }
    return copies;
}

/// Of the distinct images, in their order.
Result<Matrix> featuresOf(const Items& items, int block, const Job& job)
{
    FileHashes hashes;
    const EncoderChoice encoder{u"vit-b16-block6"_s, {{"block", std::to_string(block)}}};
    return embedPool(items, encoder, hashes, job)
        .and_then(EmbedOutcome::of)
        .transform([](const EmbedOutcome& outcome) {
            const Matrix features = outcome.features.matrix();
            Matrix distinct;
            std::set<std::vector<float>> seen;
            for (std::int64_t i = 0; i < features.rows; ++i) {
                if (const auto row = features.row(i); seen.emplace(row.begin(), row.end()).second) {
                    distinct.append(row);
                }
            }
            return distinct;
        });
}

/// Hands out a matrix's rows in a random order.
class Deck {
public:
    Deck(const Matrix& rows, std::mt19937_64& random) : m_rows(&rows), m_left(rows.rows)
    {
        std::ranges::iota(m_left, 0);
        std::ranges::shuffle(m_left, random);
    }

    bool empty() const { return m_left.empty(); }

    void dealTo(Matrix& target)
    {
        target.append(m_rows->row(m_left.back()));
        m_left.pop_back();
    }

private:
    const Matrix* m_rows;
    std::vector<std::int64_t> m_left;
};

} // namespace

Result<Items> imagesOf(const QString& set, const QString& folder)
{
    TRY_ASSIGN(const QString& root, imageSet(set));
    TRY_ASSIGN(Scan scan, scanFolder(normalPath(joinPath(root, folder)), {}));
    std::ranges::shuffle(scan.images, std::mt19937_64(0));
    return scan.images;
}

Result<DriftSet> driftSet(ShiftKind shift, int block, const Job& job)
{
    const bool generated = shift == ShiftKind::Generated;
    const qsizetype count = generated || shift == ShiftKind::Mixed ? kShifted : kShiftedAtHalf;
    TRY_ASSIGN(const auto clean,
               generated ? imagesOf(u"cifar10"_s, u"test"_s) : imagesOf(u"eurosat"_s));
    TRY_ASSIGN(const auto shifted, generated ? imagesOf(u"cifake"_s)
                                             : corruptedCopies(clean.mid(kClean, count), shift));
    TRY_ASSIGN(const Matrix& first, featuresOf(clean.mid(0, kClean), block, job));
    TRY_ASSIGN(const Matrix& second, featuresOf(shifted.mid(0, count), block, job));
    if (first.rows < 2 * kSetSize + kHeldOut || second.rows < kSetSize) {
        return failure("The image sets have too few images for this benchmark.");
    }
    return DriftSet{first, second};
}

Result<StreamSet> streamSet(ShiftKind shift)
{
    TRY_ASSIGN(const Items all, imagesOf(u"eurosat"_s));
    TRY_ASSIGN(const Items shifted,
               corruptedCopies(
                   all.mid(kClean, shift == ShiftKind::Mixed ? kShifted : kShiftedAtHalf), shift));
    return StreamSet{all.first(kClean) + all.sliced(kClean + kShifted), shifted};
}

DriftCase drawCase(const DriftSet& set, double share, std::uint64_t seed)
{
    std::mt19937_64 random(seed);
    Deck clean(set.clean, random);
    Deck shifted(set.shifted, random);
    DriftCase drawn;
    drawn.poolTruth.assign(kSetSize, Label::Negative);
    std::fill_n(drawn.poolTruth.begin(), std::llround(share * kSetSize), Label::Positive);
    std::ranges::shuffle(drawn.poolTruth, random);
    for (const Label label : drawn.poolTruth) {
        clean.dealTo(drawn.reference);
        (label == Label::Positive ? shifted : clean).dealTo(drawn.pool);
    }
    for (const Label label : {Label::Positive, Label::Negative}) {
        Deck& deck = label == Label::Positive ? shifted : clean;
        for (std::int64_t i = 0; i < kHeldOut && !deck.empty(); ++i) {
            deck.dealTo(drawn.heldOut);
            drawn.heldOutTruth.push_back(label);
        }
    }
    return drawn;
}

} // namespace kindred
