#pragma once

#include "session/tasksession.h"

#include <QDialog>

class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace kindred {

class Chart;

/// Runs the ticked methods, one after another, on the labels as they stood at the start. The runs
/// are not kept in the project.
class MethodsDialog : public QDialog {
    Q_OBJECT

public:
    MethodsDialog(TaskSession& session, QWidget* parent);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void listMethods();
    void start();
    void runNext();
    void stop();
    void useChosen();
    void showTable();
    void showCharts();
    void showState();
    QTreeWidgetItem* rowOf(const QString& method) const;

    TaskSession* m_session;
    QTreeWidget* m_table;
    QLabel* m_remark;
    Chart* m_roc;
    Chart* m_rate;
    QPushButton* m_compare;
    QPushButton* m_use;
    LatestJob m_job;
    LearnRequest m_request;
    QStringList m_waiting;
    QList<Run> m_runs;
};

} // namespace kindred
