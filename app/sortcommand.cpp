#include "commands.h"

#include "base/errors.h"
#include "compute/try.h"
#include "console.h"
#include "delivery.h"
#include "pipeline/settingscheck.h"
#include "platform/locations.h"
#include "runoptions.h"
#include "runreport.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<BatchRun> sortRequestFrom(const Arguments& arguments)
{
    if (!arguments.has(u"labels"_s) && !arguments.has(u"project"_s)) {
        return usageError("--labels is missing: name a list with a path and a class on each row, "
                          "or a folder of class folders.");
    }
    TRY_ASSIGN(BatchRun request, batchRunFrom(arguments, {}, {}));
    TRY(checkSortSettings(request.settings));
    TRY_ASSIGN(request.featureFiles, featureFilesFrom(arguments));
    request.pool = arguments.operand();
    request.positives = arguments.values(u"labels"_s);
    request.overlap = arguments.has(u"overlap"_s);
    request.settings.detections = detectionsFrom(arguments);
    request.delivery.truthFile = arguments.value(u"truth"_s);
    return request;
}

} // namespace

Result<> sortCommand(const QStringList& words)
{
    Arguments arguments(
        u"sort"_s, u"POOL"_s,
        u"Gives each image under the folder POOL one of your classes, or none of them."_s);
    setCommonRunOptions(arguments, {{u"--labels <CLASSES>"_s,
                                     u"A path,label list, or a folder of class folders."_s},
                                    {u"--overlap"_s, u"Let an image have several classes."_s}});
    arguments.add(
        u"labels"_s, u"CLASSES"_s,
        u"A few examples of each class: a list with a path and a class on each row, or a folder of class folders. The class none means none of these. May be repeated."_s);
    arguments.add(u"overlap"_s, {}, u"Let an image have several classes."_s);
    arguments.add(u"truth"_s, u"FILE.csv"_s,
                  u"Known classes in the same form, only to measure the result."_s);
    arguments.add(
        u"seed"_s, u"N"_s,
        u"Taken as by find. Sort makes no random choice, so every seed gives the same result."_s);
    addDetectionsOption(arguments);
    addFeaturesOption(arguments);
    arguments.addEncoderOptions(RunSettings().encoder.name);
    addGroupOption(arguments);
    addDeliveryOptions(arguments, true);
    TRY_ASSIGN(const bool proceed,
               arguments.parse(words, describeOptions(u"Options of the encoder"_s,
                                                      encoderOptions(RunSettings().encoder.name))));
    if (!proceed) {
        return {};
    }
    TRY_ASSIGN(const BatchRun request, sortRequestFrom(arguments));
    TRY_ASSIGN(const BatchOutcome outcome,
               batchSort(request, MethodRegistry(pluginFolders()), Console().job()));
    printRun(outcome, arguments);
    return {};
}

} // namespace kindred
