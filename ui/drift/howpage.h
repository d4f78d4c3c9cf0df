#pragma once

#include "session/workspace.h"

#include <QScrollArea>

class QBoxLayout;

namespace kindred {

class PictureSource;

/// How the shown run's pool has shifted: its groups with examples, and the share by folder and
/// date.
class HowPage : public QScrollArea {
    Q_OBJECT

public:
    explicit HowPage(Workspace& workspace);

Q_SIGNALS:
    void groupChosen(qsizetype group);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Facts;

    void rebuild();
    void build(const Facts& facts);
    void addGroup(const Run& run, qsizetype group, const QList<qsizetype>& members,
                  QBoxLayout& layout);

    Workspace* m_workspace;
    PictureSource* m_pictures;
    LatestJob m_job;
};

} // namespace kindred
