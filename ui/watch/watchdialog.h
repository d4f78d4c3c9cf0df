#pragma once

#include <QDialog>

#include "compute/result.h"

class QLabel;
class QLineEdit;

namespace kindred {

class PathField;
class Workspace;

/// Asks for a saved model and a folder, and starts a watch.
class WatchDialog : public QDialog {
    Q_OBJECT

public:
    /// Relative paths start from `base`.
    WatchDialog(Workspace& workspace, const QString& model, const QString& base, QWidget* parent);

    void accept() override;

private:
    void showModel();
    Result<> startWatch();

    Workspace* m_workspace;
    PathField* m_model;
    PathField* m_folder;
    QLineEdit* m_falseAlarms;
    QLineEdit* m_silence;
    QLabel* m_remark;
};

} // namespace kindred
