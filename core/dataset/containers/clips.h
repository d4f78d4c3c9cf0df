#pragma once

#include "dataset/containers/container.h"

#include <QSize>

class QProcess;

namespace kindred {

/// A clip that does not change still gives a frame after so many seconds.
constexpr int kMaxDroppedFrames = 30;

/// Decodes the clip in order, and writes about a frame a second to `framesFile` as JPEGs. It leaves
/// out those that hardly differ from the one before. A fault of the clip is the result's problem.
Result<Container> sampleClip(const QString& file, const QString& framesFile,
                             const std::stop_token& stop);

/// Starts FFmpeg, which writes the clip from `seconds` on to its standard output, in real time and
/// as rows of RGB bytes.
Result<> startPlaying(QProcess& process, const QString& file, double seconds, QSize size,
                      int framesInSecond);

} // namespace kindred
