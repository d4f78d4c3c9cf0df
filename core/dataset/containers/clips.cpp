#include "dataset/containers/clips.h"

#include "base/errors.h"
#include "base/words.h"
#include "platform/files.h"
#include "platform/locations.h"
#include "platform/process.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QRegularExpression>
#include <QTimeZone>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kMaxFrames = 50'000;
constexpr int kLongestSide = 1280;
constexpr qint64 kMaxHeapBytes = 3LL << 30;
/// A clip's CPU time is limited to the first, and a second more for each of the second.
constexpr qint64 kMinCpuSeconds = 60;
constexpr qint64 kBytesForCpuSecond = 20'000;
constexpr std::chrono::minutes kMaxSilence(5);
/// Where key frames come at least this often, no other frame is decoded.
constexpr double kMaxKeyFrameGap = 1.25;
/// Where frames come at least this often, only those that others refer to are decoded.
constexpr double kMaxFrameGap = 0.15;
constexpr int kPacketsProbed = 600;

/// Formats that name other files or addresses, such as playlists, are not among these.
QStringList inputOptions(const QString& file)
{
    return u"-v error -protocol_whitelist file -format_whitelist asf,avi,flv,h264,matroska,mov,mpeg,mpegts,mxf,ogg -max_pixels 70000000 -i"_s
               .split(u' ')
           << u"file:"_s + file;
}

Result<> start(QProcess& process, const QString& name, const QString& file,
               const QStringList& arguments)
{
    const QString program = ffmpegProgram(name);
    if (program.isEmpty()) {
        return failure("videos need FFmpeg, which is not installed");
    }
    process.setChildProcessModifier(
        [seconds = kMinCpuSeconds + QFileInfo(file).size() / kBytesForCpuSecond] {
            limitThisProcess(kMaxHeapBytes, seconds);
        });
    process.start(program, arguments, QIODevice::ReadOnly);
    return process.waitForStarted() ? Result<>()
                                    : fail("FFmpeg did not start (%1)", process.errorString());
}

/// What a program wrote, and why the clip cannot be read if it failed.
struct ProgramOutput {
    QByteArray text;
    QString problem{};
};

Result<ProgramOutput> outputOf(QProcess& process, const QString& errors)
{
    static const QRegularExpression origin(uR"(^(\[[^\]]*\] *)+|file:.*: )"_s);
    ProgramOutput output{process.readAllStandardOutput()};
    if (process.exitStatus() == QProcess::CrashExit) {
        output.problem =
            u"decoding it failed, or took more time or memory than a video of its size may"_s;
    } else if (process.exitCode() == 0 && !errors.contains("ended prematurely"_L1)) {
        return output;
    } else if (errors.contains("No space left"_L1) || errors.contains("Unrecognized option"_L1)) {
        return fail("FFmpeg could not do its work (%1)",
                    errors.section(u'\n', 0, 0).remove(origin));
    } else {
        output.problem =
            errors.contains("not on whitelist"_L1) || errors.contains("m3u8"_L1)
                ? u"it is a playlist or some other file that is no video"_s
                : u"damaged or unsupported video (%1)"_s.arg(
                      errors.section(u'\n', 0, 0).remove(origin).simplified().left(200));
    }
    return output;
}

Result<ProgramOutput> run(const QString& name, const QString& file, const QStringList& arguments,
                          const std::stop_token& stop)
{
    constexpr qsizetype kMaxErrorBytes = 1 << 16;
    QProcess process;
    TRY(start(process, name, file, arguments));
    QByteArray errors;
    QDeadlineTimer silence(kMaxSilence);
    for (qint64 written = 0; process.state() != QProcess::NotRunning;) {
        process.waitForFinished(100);
        errors = (errors + process.readAllStandardError()).left(kMaxErrorBytes);
        if (std::exchange(written, process.bytesAvailable()) != process.bytesAvailable()) {
            silence.setRemainingTime(kMaxSilence);
        }
        if (stop.stop_requested() || silence.hasExpired()) {
            process.kill();
            process.waitForFinished();
            return stop.stop_requested() ? stopped() : failure("it gave no frame for five minutes");
        }
    }
    return outputOf(process, QString::fromUtf8(errors));
}

/// Whether frames, or key frames, come at least that often in the first `packets`.
bool comeEvery(double seconds, bool keyFramesOnly, const QJsonArray& packets)
{
    std::optional<double> last;
    for (const QJsonValue packet : packets) {
        bool timed = false;
        const double time =
            packet["dts_time"_L1].toString(packet["pts_time"_L1].toString()).toDouble(&timed);
        if (timed && time - last.value_or(time) > seconds) {
            return false;
        }
        last = timed && (!keyFramesOnly || packet["flags"_L1].toString().startsWith(u'K')) ? time
                                                                                           : last;
    }
    return last.has_value();
}

/// FFmpeg's word for the frames that need no decoding, if one is to be left in each second. A
/// time-lapse needs all.
QString framesToSkip(const QJsonArray& packets)
{
    if (comeEvery(kMaxKeyFrameGap, true, packets)) {
        // With -discard as well it would be quicker on many cores, but can lose a frame.
        return u"nokey"_s;
    }
    return comeEvery(kMaxFrameGap, false, packets) ? u"noref"_s : u"none"_s;
}

/// Cameras write their own clock's time, whatever zone the format claims.
QDateTime startIn(const QJsonValue& tags)
{
    QDateTime time = QDateTime::fromString(
        tags["creation_time"_L1].toString().left(19).replace(u' ', u'T'), Qt::ISODate);
    time.setTimeZone(QTimeZone::UTC);
    return time.date().year() > 1980 ? time : QDateTime();
}

QStringList samplingOptions(const QString& framesFile)
{
    // The first frame of each second, with square pixels. Then a frame is dropped unless some block
    // of 8 x 8 differs from the last one kept by 3 levels a pixel, as a dim animal at night does.
    const QString filters = u"select='isnan(prev_selected_t)+gt(floor(t),floor(prev_selected_t))',"
                            "scale=w='max(2,min(iw*sar,%1*min(1,dar)))':h='max(2,ow/"
                            "dar)':out_range=pc:out_color_matrix=bt601,"
                            "format=yuvj420p,mpdecimate=hi=192:max=%2"_s.arg(kLongestSide)
                                .arg(kMaxDroppedFrames);
    return QStringList{u"-vf"_s,
                       filters,
                       u"-frames:v"_s,
                       QString::number(kMaxFrames + 1),
                       u"-stats_mux_pre_fmt"_s,
                       u"{t} {size}"_s} +
           u"-stats_mux_pre pipe:1 -map 0:V:0 -fps_mode passthrough -enc_time_base 1/1000 -c:v mjpeg -huffman default -q:v 2 -f mjpeg -y"_s
               .split(u' ') +
           QStringList{u"file:"_s + framesFile};
}

/// Each line has a frame's time and its size.
QList<Container::Entry> framesIn(const QByteArray& lines)
{
    QList<Container::Entry> frames;
    qint64 offset = 0;
    for (const QByteArray& line : lines.split('\n')) {
        const QByteArrayList fields = line.split(' ');
        const qint64 time = std::max(0LL, std::llround(1000 * fields.first().toDouble()));
        const qint64 size = fields.value(1).toLongLong();
        if (size > 0 && (frames.isEmpty() || time > frames.last().number)) {
            frames << Container::Entry{time, offset, size};
        }
        offset += size;
    }
    return frames;
}

} // namespace

Result<Container> sampleClip(const QString& file, const QString& framesFile,
                             const std::stop_token& stop)
{
    const QStringList asked =
        u"-select_streams V:0 -of json -read_intervals %+#%1 -show_entries format_tags=creation_time:stream=avg_frame_rate:packet=pts_time,dts_time,flags"_s
            .arg(kPacketsProbed)
            .split(u' ');
    TRY_ASSIGN(const ProgramOutput probed,
               run(u"ffprobe"_s, file, asked + inputOptions(file), stop));
    const QJsonDocument facts = QJsonDocument::fromJson(probed.text);
    if (!probed.problem.isEmpty() || facts["streams"_L1].toArray().isEmpty()) {
        return Container{.problem =
                             probed.problem.isEmpty() ? u"it holds no video"_s : probed.problem};
    }
    const QStringList decoding{u"-nostdin"_s,    u"-xerror"_s,
                               u"-threads"_s,    u"4"_s,
                               u"-skip_frame"_s, framesToSkip(facts["packets"_L1].toArray())};
    TRY_ASSIGN(
        const ProgramOutput sampled,
        run(u"ffmpeg"_s, file, decoding + inputOptions(file) + samplingOptions(framesFile), stop));

    const QString rate = facts["streams"_L1][0]["avg_frame_rate"_L1].toString();
    Container clip{.entries = framesIn(sampled.text),
                   .started = startIn(facts["format"_L1]["tags"_L1]),
                   .frameRate = rate.section(u'/', 0, 0).toDouble() /
                                std::max(1.0, rate.section(u'/', 1).toDouble())};
    if (!sampled.problem.isEmpty() || clip.entries.isEmpty()) {
        return Container{.problem =
                             sampled.problem.isEmpty() ? u"it has no frames"_s : sampled.problem};
    }
    if (clip.entries.size() > kMaxFrames) {
        return Container{.problem =
                             u"it gives more than the limit of %1 frames; cut it into parts"_s.arg(
                                 countText(kMaxFrames))};
    }
    return clip;
}

Result<> startPlaying(QProcess& process, const QString& file, double seconds, QSize size,
                      int framesInSecond)
{
    const QString filters =
        u"fps=%1,scale=%2:%3"_s.arg(framesInSecond).arg(size.width()).arg(size.height());
    process.setStandardErrorFile(QProcess::nullDevice());
    return start(process, u"ffmpeg"_s, file,
                 QStringList{u"-nostdin"_s, u"-ss"_s, QString::number(seconds, 'f', 3)} +
                     inputOptions(file) + QStringList{u"-vf"_s, filters + u",realtime"_s} +
                     u"-map 0:V:0 -f rawvideo -pix_fmt rgb24 pipe:1"_s.split(u' '));
}

} // namespace kindred
