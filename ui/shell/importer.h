#pragma once

#include "pipeline/labelimport.h"
#include "ui/shell/labeler.h"

namespace kindred {

/// Reads labels from a list or from class folders in the background, and applies them as one step.
class Importer : public QObject {
    Q_OBJECT

public:
    Importer(TaskSession& session, Labeler& labeler, Banner& banner, QWidget* window);

    /// Both do nothing for an empty path.
    void fromList(const QString& file);
    /// Asks which of the folders in `parent` are wanted.
    void fromFolders(const QString& parent);

Q_SIGNALS:
    void announced(const QString& text);

private:
    void start(const LabelSource& source);
    void apply(const ImportedLabels& imported, const LabelSource& source);
    /// Applies the `changes`, and offers to apply the `conflicts`. The counts are of images.
    void applyEffect(const QMap<TaskId, Marks>& changes, qsizetype taken,
                     const QMap<TaskId, Marks>& conflicts, qsizetype conflicting);

    TaskSession* m_session;
    Labeler* m_labeler;
    Banner* m_banner;
    QWidget* m_window;
    LatestJob m_job;
};

} // namespace kindred
