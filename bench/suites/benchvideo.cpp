#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/scenes.h"
#include "platform/files.h"
#include "platform/locations.h"

#include <QElapsedTimer>
#include <QImage>
#include <QJsonDocument>
#include <QProcess>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kClipCount = 4;
constexpr int kClipSeconds = 60;

Result<QByteArray> outputIn(const QString& folder, const QString& program, const QString& line)
{
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // Features and frames must be made anew, but not the weights.
    environment.insert(u"KINDRED_CACHE"_s, joinPath(folder, u"cache"_s));
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(folder);
    process.start(program, line.split(u' '));
    return process.waitForFinished(-1) && process.exitCode() == 0
               ? Result<QByteArray>(process.readAllStandardOutput())
               : fail("%1 failed: %2", program, QString::fromUtf8(process.readAllStandardError()));
}

/// Each second pans over another photograph, at 30 frames a second and 8 Mbit/s.
Result<> writeClips(const QString& folder, const QString& name, int keyFrameGap)
{
    TRY(ensureFolder(joinPath(folder, name)));
    for (int clip = 0; clip < kClipCount; ++clip) {
        TRY(outputIn(
            folder, ffmpegProgram(u"ffmpeg"_s),
            u"-v error -framerate 1 -start_number %1 -i photographs/%d.jpg -t %2 -vf scale=1980:1080,format=yuv420p,fps=30,crop=1920:1080:mod(n\\,30)*2:0 -c:v libx264 -preset superfast -b:v 8M -g %3 -sc_threshold 0 %4/%5.mp4"_s
                .arg(clip * kClipSeconds)
                .arg(kClipSeconds)
                .arg(keyFrameGap)
                .arg(name)
                .arg(clip)));
    }
    return {};
}

} // namespace

Result<BenchReport> benchVideo(const Job& job)
{
    TRY_ASSIGN(const SceneImages voc, sceneImages(u"voc"_s));
    TRY_ASSIGN(const ResolvedEncoder encoder, resolveEncoder({}, job));
    const QTemporaryDir folder;
    TRY(ensureFolder(folder.filePath(u"photographs"_s)));
    for (int number = 0; number < kClipCount * kClipSeconds; ++number) {
        QImage(voc[number].item.path())
            .scaled(1920, 1080, {}, Qt::SmoothTransformation)
            .save(folder.filePath(u"photographs/%1.jpg"_s.arg(number)), nullptr, 90);
    }
    job.report({u"Making clips"_s});
    TRY(writeClips(folder.path(), u"key-frame-each-second"_s, 30));
    TRY(writeClips(folder.path(), u"key-frame-each-8-seconds"_s, 240));

    BenchReport report{
        u"kindred embed from start to end, in images or kept frames a second. All are 1920 x 1080, and the clips are H.264.\n"_s,
        {}};
    for (const QString& name :
         {u"photographs"_s, u"key-frame-each-second"_s, u"key-frame-each-8-seconds"_s}) {
        job.report({name});
        QElapsedTimer clock;
        clock.start();
        TRY_ASSIGN(const QByteArray json,
                   outputIn(folder.path(), installedProgram(u"kindred"_s),
                            u"embed %1 --json --encoder %2"_s.arg(
                                name, folderOf(encoder.pretrained.weightsPath))));
        const double images = QJsonDocument::fromJson(json)["scored"_L1].toDouble();
        const double rate = 1000 * images / static_cast<double>(clock.elapsed());
        report.text += u"\n%1: %2, of %3 images"_s.arg(name).arg(rate, 0, 'f', 1).arg(images);
        report.json[name] = rate;
    }
    return report;
}

} // namespace kindred
