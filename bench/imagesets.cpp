#include "bench/imagesets.h"

#include "base/errors.h"
#include "bench/fashionmnist.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kFashion = "fashion-mnist"_L1;

/// Writes train/CLASS/N.png and test/CLASS/N.png.
Result<> cutFashion(const QDir& target)
{
    const QDir source(
        qEnvironmentVariable("KINDRED_FASHION_MNIST", u"/usr/share/datasets/fashion-mnist"_s));
    for (const auto& [part, name] : {std::pair{u"train"_s, u"train/"_s}, {u"t10k"_s, u"test/"_s}}) {
        const FashionMnist set(source, part);
        if (set.size() == 0) {
            return fail(
                "Fashion-MNIST is not in %1: set KINDRED_FASHION_MNIST to a folder with its "
                "four gzipped files.",
                source.path());
        }
        for (qsizetype i = 0; i < set.size(); ++i) {
            const QString folder = name + set.className(i);
            if (!target.mkpath(folder) ||
                !set.image(i).save(target.filePath(folder + u"/%1.png"_s.arg(i, 5, 10, u'0')))) {
                return fail("Cannot write to %1.", target.path());
            }
        }
    }
    return {};
}

Result<> unpack(const QString& name, const QDir& data, const QString& folder)
{
    const QString archive = data.absoluteFilePath(name + u".tar.xz"_s);
    if (!QFile::exists(archive)) {
        return fail("The image set \"%1\" is missing: set KINDRED_TEST_DATA to a folder that holds "
                    "%1/ or %1.tar.xz.",
                    name);
    }
    return QProcess::execute(u"tar"_s, {u"xf"_s, archive, u"-C"_s, folder}) == 0
               ? Result<>()
               : fail("tar could not unpack %1 into %2.", archive, folder);
}

} // namespace

Result<QString> imageSet(const QString& name)
{
    const QDir data(qEnvironmentVariable("KINDRED_TEST_DATA", u"../shared/data"_s));
    if (data.exists(name)) {
        return normalPath(data.filePath(name));
    }
    QDir sets(cacheFolder() + u"/image-sets"_s);
    if (!sets.exists(name) && sets.mkpath(u"."_s)) {
        const QTemporaryDir partial(sets.filePath(u"unpacking"_s));
        if (partial.isValid()) {
            TRY(name == kFashion ? cutFashion(partial.filePath(name))
                                 : unpack(name, data, partial.path()));
            sets.rename(partial.filePath(name), name);
        }
    }
    if (!sets.exists(name)) {
        return fail("Cannot write %1 into %2.", name, sets.path());
    }
    return normalPath(sets.filePath(name));
}

} // namespace kindred
