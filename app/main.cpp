#include "commands.h"
#include "console.h"
#include "platform/locations.h"
#include "platform/process.h"
#include "program.h"

#include "base/errors.h"
#include "base/log.h"

#include <QApplication>
#include <QFileInfo>
#include <QRegularExpression>
#include <Qt>

#include <map>
#include <span>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kUsage =
    R"(Kindred finds more images like your picks, sorts them into classes, and shows what has drifted.

  kindred [PROJECT.kindred | FOLDER]     open the window
  kindred find POOL --positives P        rank the images in POOL
  kindred sort POOL --labels CLASSES     give each image in POOL a class, or none
  kindred drift POOL --reference R       say whether POOL has shifted, and where
  kindred score MODEL_DIR FOLDER         score new images with an exported model
  kindred watch MODEL_DIR FOLDER ...     score what arrives, and raise alarms
  kindred embed FOLDER                   compute and cache features
  kindred export PROJECT --model DIR     write a model, a report or results
  kindred preview IMAGE --out FILE.png   show what the model sees of an image
  kindred relink PROJECT FOLDER          follow a folder that has moved
  kindred restore PROJECT                mend a damaged project from its backup
  kindred cache                          show or prune the cache
  kindred methods [NAME]                 list the methods, or one's options
  kindred demo                           run both on the bundled sample
  kindred bench NAME                     measure speed or accuracy

Add --help to a command for its options, and --verbose to log each step.)"_L1;

/// Plots are drawn by widgets, off screen.
std::unique_ptr<QCoreApplication> applicationFor(const QStringList& words, int& argc, char** argv)
{
    if (words.filter(QRegularExpression(u"^--(report|plots)"_s)).isEmpty()) {
        return std::make_unique<QCoreApplication>(argc, argv);
    }
    drawOffScreen();
    return std::make_unique<QApplication>(argc, argv);
}

Result<> benchCommand(const QStringList& words)
{
    const QString program = installedProgram(u"kindred-bench"_s);
    return program.isEmpty() ? failure("The benchmarks were not built with this Kindred. In a "
                                       "checkout, packaging/run bench builds and runs them.")
                             : replaceProcess(program, words);
}

Result<> dispatch(int& argc, char** argv)
{
    const std::map<QString, Result<> (*)(const QStringList&)> commands{
        {u"find"_s, findCommand},       {u"drift"_s, driftCommand},
        {u"sort"_s, sortCommand},       {u"demo"_s, demoCommand},
        {u"embed"_s, embedCommand},     {u"export"_s, exportCommand},
        {u"bench"_s, benchCommand},     {u"score"_s, scoreCommand},
        {u"methods"_s, methodsCommand}, {u"cache"_s, cacheCommand},
        {u"preview"_s, previewCommand}, {u"relink"_s, relinkCommand},
        {u"restore"_s, restoreCommand}, {u"watch"_s, watchCommand}};
    // The window's --verbose comes before or after its operand, and each command reads its own.
    if (argc > 1 && !commands.contains(QString::fromLocal8Bit(argv[1]))) {
        const auto removed =
            std::ranges::remove(std::span(argv + 1, argc - 1), std::string_view("--verbose"));
        if (!removed.empty()) {
            argc -= static_cast<int>(removed.size());
            logToStderr();
        }
    }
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
    return kindred::runProgram([&] { return kindred::dispatch(argc, argv); });
}
