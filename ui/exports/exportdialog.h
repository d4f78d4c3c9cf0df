#pragma once

#include "report/outputs.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QListWidget;
class QPlainTextEdit;
class QPushButton;

namespace kindred {

class PathField;
class TaskSession;

/// Asks what to export, and where to. It closes only on a target that can be written.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// `last` is the request to start from, with the gallery's selection.
    ExportDialog(const TaskSession& session, ExportRequest last, const QString& folder,
                 QWidget* parent);

    ExportRequest request() const;
    void accept() override;

private:
    const OutputKind& kind() const;
    void addKinds();
    void showKind();
    void showTarget();
    QString browse(const QString& start);

    const TaskSession* m_session;
    ExportRequest m_last;
    QListWidget* m_kinds;
    QLabel* m_help;
    PathField* m_target;
    QComboBox* m_naming;
    QComboBox* m_images;
    QCheckBox* m_keepFolders;
    QPlainTextEdit* m_note;
    QLabel* m_remark;
    QFormLayout* m_form;
    QPushButton* m_export = nullptr;
};

} // namespace kindred
