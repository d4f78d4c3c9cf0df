#include "bench/paperset.h"

#include "base/errors.h"
#include "base/words.h"
#include "bench/imagesets.h"
#include "dataset/scanner.h"
#include "platform/paths.h"

#include <QDir>

#include <cmath>
#include <random>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<> addSplit(const Split& split, const QStringList& wanted, Items& items, Labels& truth)
{
    TRY_ASSIGN(const auto set, imageSet(split.folder.section(u'/', 0, 0)));
    const QDir root(joinPath(set, split.folder.section(u'/', 1)));
    for (const QString& name : root.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        TRY_ASSIGN(auto scan, scanFolder(normalPath(root.filePath(name)), {}));
        if (split.byNumber) {
            std::ranges::stable_sort(scan.images, {},
                                     [](const ItemId item) { return naturalKey(item.path()); });
        }
        const auto size = static_cast<double>(scan.images.size());
        for (qsizetype i = std::llround(split.from * size); i < std::llround(split.to * size);
             ++i) {
            items << scan.images[i];
            truth.insert(items.last(), wanted.contains(name) ? Label::Positive : Label::Negative);
        }
    }
    return items.isEmpty() ? fail("%1 has no class folders.", root.path()) : Result<>();
}

Items positivesOf(const PaperSet& set)
{
    Items items = set.pool;
    items.removeIf([&](const ItemId item) { return set.truth[item] != Label::Positive; });
    return items;
}

} // namespace

PaperSpec fashionSpec()
{
    return {u"F-MNIST"_s,
            {u"fashion-mnist/train"_s},
            {u"fashion-mnist/test"_s},
            {u"T-shirt"_s, u"Pullover"_s, u"Coat"_s, u"Shirt"_s},
            500};
}

PaperSpec cifarSpec()
{
    return {u"CIFAR-10"_s,
            {u"cifar10/train"_s},
            {u"cifar10/test"_s},
            {u"airplane"_s, u"automobile"_s, u"ship"_s, u"truck"_s},
            1000};
}

PaperSpec alzheimerSpec()
{
    return {u"Alzheimer"_s,
            {u"alzheimer/train"_s},
            {u"alzheimer/test"_s},
            {u"VeryMildDemented"_s, u"MildDemented"_s, u"ModerateDemented"_s},
            769};
}

PaperSpec subsetOf(PaperSpec spec, double share, qsizetype labeled)
{
    spec.train.to *= share;
    spec.labeled = labeled;
    return spec;
}

PaperSpec forValidation(PaperSpec spec)
{
    spec.test = spec.train;
    spec.test.from = spec.train.to *= 5.0 / 6;
    return spec;
}

Result<PaperSet> PaperSet::of(const PaperSpec& spec)
{
    PaperSet set;
    set.labeled = spec.labeled;
    TRY(addSplit(spec.train, spec.wanted, set.pool, set.truth));
    TRY(addSplit(spec.test, spec.wanted, set.test, set.truth));
    return set;
}

double PaperSet::prior() const
{
    return static_cast<double>(positivesOf(*this).size()) / static_cast<double>(pool.size());
}

Items PaperSet::picks(std::uint64_t seed) const
{
    Items items = positivesOf(*this);
    std::ranges::shuffle(items, std::mt19937_64(seed));
    return items.mid(0, labeled);
}

} // namespace kindred
