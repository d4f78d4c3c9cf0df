#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "pipeline/preview.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> previewCommand(const QStringList& words)
{
    Arguments arguments(u"preview"_s, u"IMAGE"_s,
                        u"Writes an image as the model sees it: upright, cropped and squashed."_s);
    arguments.addEncoderOptions(EncoderChoice().name);
    arguments.add(u"out"_s, u"FILE.png"_s, u"Where to write it. Required."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const QString target = arguments.value(u"out"_s);
    if (target.isEmpty()) {
        return usageError("--out is missing: name a PNG file to write the preview to.");
    }
    Settings none;
    TRY_ASSIGN(const EncoderChoice& encoder, arguments.encoder({}, none));
    TRY_ASSIGN(const Preparation& used,
               writePreview(arguments.operand(), encoder, target, Console().job()));
    arguments.has(u"json"_s) ? print(used.toJson())
                             : print(u"Wrote %1. %2"_s.arg(target, used.text()).trimmed());
    return {};
}

} // namespace kindred
