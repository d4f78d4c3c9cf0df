#pragma once

#include <QDialog>

class QCheckBox;
class QLabel;

namespace kindred {

class PathField;
class Workspace;

/// Asks for a saved model and a folder of images, and starts scoring the one with the other.
class ApplyDialog : public QDialog {
    Q_OBJECT

public:
    /// `model` may be empty. Relative paths start from `base`.
    ApplyDialog(Workspace& workspace, const QString& model, const QString& base, QWidget* parent);

    void accept() override;

private:
    void showModel();

    Workspace* m_workspace;
    PathField* m_model;
    PathField* m_folder;
    QCheckBox* m_bySubfolder;
    QLabel* m_remark;
};

} // namespace kindred
