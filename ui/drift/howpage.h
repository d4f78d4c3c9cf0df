#pragma once

#include "session/tasksession.h"

#include <QScrollArea>

class QBoxLayout;

namespace kindred {

class PictureSource;

/// How the shown run's pool has shifted: its groups with examples, and the share by folder and
/// date.
class HowPage : public QScrollArea {
    Q_OBJECT

public:
    explicit HowPage(TaskSession& session);

Q_SIGNALS:
    void groupChosen(qsizetype group);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Facts;

    void rebuild();
    void build(const Facts& facts);
    void addGroup(const Run& run, qsizetype group, const ImageIndices& members, QBoxLayout& layout);

    TaskSession* m_session;
    PictureSource* m_pictures;
    LatestJob m_job;
};

} // namespace kindred
