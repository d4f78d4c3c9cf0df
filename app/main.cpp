#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "compute/device.h"

#include <QApplication>
#include <QFileInfo>
#include <QRegularExpression>

#include <map>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kUsage =
    R"(Kindred finds more images like your picks, and what has drifted from a reference.

  kindred [PROJECT.kindred | FOLDER]     open the window
  kindred find POOL --positives P        rank the images in POOL
  kindred drift POOL --reference R       say whether POOL has shifted, and where
  kindred score MODEL_DIR FOLDER         score new images with an exported model
  kindred embed FOLDER                   compute and cache features
  kindred export PROJECT --model DIR     write a model, a report or results
  kindred preview IMAGE --out FILE.png   show what the model sees of an image
  kindred relink PROJECT FOLDER          follow a folder that has moved
  kindred restore PROJECT                mend a damaged project from its backup
  kindred cache                          show or prune the cache
  kindred methods                        list the methods and plugins
  kindred demo                           run both on the bundled sample
  kindred bench NAME                     measure speed or accuracy

Add --help to a command for its options.)"_L1;

/// Plots are drawn by widgets, off screen. One benchmark drives the window, on a platform if one is
/// named.
std::unique_ptr<QCoreApplication> applicationFor(const QStringList& words, int& argc, char** argv)
{
    const bool bench = words.first() == "bench"_L1;
    if (!bench && words.filter(QRegularExpression(u"^--(report|plots)"_s)).isEmpty()) {
        return std::make_unique<QCoreApplication>(argc, argv);
    }
    if (!bench || qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
    }
    return std::make_unique<QApplication>(argc, argv);
}

Result<> dispatch(int& argc, char** argv)
{
    const std::map<QString, Result<> (*)(const QStringList&)> commands{
        {u"find"_s, findCommand},     {u"drift"_s, driftCommand},
        {u"demo"_s, demoCommand},     {u"embed"_s, embedCommand},
        {u"export"_s, exportCommand}, {u"bench"_s, benchCommand},
        {u"score"_s, scoreCommand},   {u"methods"_s, methodsCommand},
        {u"cache"_s, cacheCommand},   {u"preview"_s, previewCommand},
        {u"relink"_s, relinkCommand}, {u"restore"_s, restoreCommand}};
    const QString first = argc > 1 ? QString::fromLocal8Bit(argv[1]) : QString();
    if (const auto command = commands.find(first); command != commands.end()) {
        const QStringList words(argv + 1, argv + argc);
        // Qt would take some words for its own.
        argc = 1;
        const auto application = applicationFor(words, argc, argv);
        return command->second(words.sliced(1));
    }
    if (first == "--help"_L1 || first == "-h"_L1) {
        print(kUsage);
        return {};
    }
    if (first == "--version"_L1) {
        print(u"kindred "_s + QCoreApplication::applicationVersion());
        return {};
    }
    if (argc > 2 || (argc == 2 && !QFileInfo::exists(first))) {
        return misuse(
            QFileInfo::exists(first)
                ? "The window opens one project or folder: nothing may follow \"%1\".\n\n%2"
                : "\"%1\" is not a command, nor a project or folder that exists.\n\n%2",
            first, kUsage);
    }
    return windowCommand(first, argc, argv);
}

} // namespace
} // namespace kindred

int main(int argc, char** argv)
{
    QCoreApplication::setOrganizationName(u"kindred"_s);
    QCoreApplication::setApplicationName(u"kindred"_s);
    QCoreApplication::setApplicationVersion(QStringLiteral(KINDRED_VERSION));
    kindred::shareCores();
    kindred::explainLostFiles();
    kindred::Result<> result;
    try {
        result = kindred::dispatch(argc, argv);
    } catch (const std::bad_alloc&) {
        result = kindred::failure("There is not enough memory to go on. What is embedded is kept.");
    }
    if (const auto printed = kindred::checkPrinted(); !printed) {
        result = printed;
    }
    if (result) {
        return 0;
    }
    kindred::printNote(u"kindred: "_s + kindred::messageOf(result.error()));
    switch (result.error().kind) {
    case kindred::Error::Kind::Damaged:
        kindred::printNote(
            u"If it has a backup, kindred restore PROJECT brings its labels back."_s);
        return 1;
    case kindred::Error::Kind::Usage:
        return 2;
    case kindred::Error::Kind::Alarm:
        return 3;
    case kindred::Error::Kind::Unchecked:
        return 4;
    default:
        return 1;
    }
}
