#include "dataset/sample.h"

#include "dataset/scanner.h"
#include "platform/locations.h"
#include "platform/paths.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<Sample> bundledSample(Task task)
{
    constexpr qsizetype kPicks = 20;
    const QString root = normalPath(installedPath(u"sample"_s));
    const QString wanted = joinPath(root, u"Sandal"_s);
    const auto scan = scanFolder(wanted, {});
    if (!scan) {
        return failure("The sample was not built into this Kindred: set KINDRED_FASHION_MNIST to a "
                       "folder with Fashion-MNIST's t10k files and build again.");
    }
    if (task == Task::Find) {
        return Sample{root, root, pathsOf(scan->images.mid(0, kPicks)), {.folders = {wanted}}};
    }
    const QString drift = normalPath(installedPath(u"drift-sample"_s));
    return Sample{drift,
                  joinPath(drift, u"batch"_s),
                  {joinPath(drift, u"reference"_s)},
                  {.file = joinPath(drift, u"truth.csv"_s)}};
}

} // namespace kindred
