#include "features/paircache.h"

#include "base/errors.h"
#include "platform/paths.h"

#include <cmath>
#include <numeric>
#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Each of its parts gets the same length, and the whole the length 1.
Result<> appendAtUnitLength(const FeatureCache& cache, const ContentHash& hash, int parts,
                            std::vector<float>& joined)
{
    TRY_ASSIGN(const Features row, cache.rows({hash}));
    const std::vector<float> values = row.matrix().values;
    for (const auto part : values | std::views::chunk(std::ssize(values) / parts)) {
        const double squares = std::inner_product(part.begin(), part.end(), part.begin(), 1e-24);
        const auto length = static_cast<float>(std::sqrt(parts * squares));
        std::ranges::transform(part, std::back_inserter(joined),
                               [length](float value) { return value / length; });
    }
    return {};
}

} // namespace

FeatureCache featureCacheOf(const ResolvedEncoder& encoder, const QString& cacheRoot)
{
    return {joinPath(cacheRoot, u"features"_s, encoder.cacheKey().text()), encoder.featureSize(),
            encoder.preparation.rendering.rangeKey()};
}

PairCache::PairCache(const ResolvedEncoder& pair, const QString& cacheRoot)
    : m_first(featureCacheOf(pair.firstAlone(), cacheRoot)),
      m_second(featureCacheOf(pair.secondAlone(), cacheRoot)),
      m_firstParts(pair.firstAlone().parts()), m_secondParts(pair.secondAlone().parts())
{
}

Result<> PairCache::add(const ContentHash& hash, const Encoding& encoding, bool usedRange)
{
    TRY(m_first.contains(hash) ? Result<>()
                               : m_first.add(hash, encoding.at(EncoderOutput::Pooled), usedRange));
    return m_second.contains(hash)
               ? Result<>()
               : m_second.add(hash, encoding.at(EncoderOutput::SecondPooled), usedRange);
}

Result<> PairCache::join(const ContentHash& hash, FeatureCache& joined) const
{
    if (joined.contains(hash)) {
        return {};
    }
    std::vector<float> values;
    TRY(appendAtUnitLength(m_first, hash, m_firstParts, values));
    TRY(appendAtUnitLength(m_second, hash, m_secondParts, values));
    return joined.add(hash, values, m_first.usedRange(hash));
}

} // namespace kindred
