#include "ui/exports/applydialog.h"

#include "base/errors.h"
#include "models/modelfolder.h"
#include "results/wording.h"
#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/widgets/pathfield.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace kindred {

ApplyDialog::ApplyDialog(Workspace& workspace, const QString& model, const QString& base,
                         QWidget* parent)
    : QDialog(parent), m_workspace(&workspace),
      m_model(new PathField("applyModel", base,
                            [this](const QString& start) {
                                return QFileDialog::getExistingDirectory(
                                    this, tr("Choose the model’s folder"), start);
                            })),
      m_folder(new PathField("applyFolder", base,
                             [this](const QString& start) {
                                 return QFileDialog::getExistingDirectory(
                                     this, tr("Choose the images to score"), start);
                             })),
      m_bySubfolder(new QCheckBox(tr("Each &subfolder is a batch of its own"))),
      m_remark(plainLabel())
{
    setWindowTitle(tr("Apply a saved model"));
    m_bySubfolder->setObjectName("bySubfolder");
    m_remark->setObjectName("applyRemark");
    m_remark->setAlignment(Qt::AlignTop);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("&Apply"));
    auto* form = new QFormLayout;
    form->addRow(tr("&Model"), m_model);
    form->addRow(tr("&Images"), m_folder);
    form->addRow(QString(), m_bySubfolder);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(m_remark, 1);
    layout->addWidget(buttons);
    resize(580, 175);

    connect(buttons, &QDialogButtonBox::accepted, this, &ApplyDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_model, &PathField::changed, this, &ApplyDialog::showModel);
    m_model->setPath(model);
    showModel();
    (model.isEmpty() ? m_model : m_folder)->setFocus();
}

void ApplyDialog::showModel()
{
    const auto task = taskOfModel(m_model->path());
    m_bySubfolder->setEnabled(task == Task::Drift);
    if (!task) {
        m_remark->setText(tr("A model is a folder that Export has written. It holds model.json."));
    } else if (const qsizetype classes = classesOfModel(m_model->path()).size(); classes > 0) {
        m_remark->setText(tr("This Sort model gives the images its %1. They join the project, and "
                             "so do the classes.")
                              .arg(classCountText(classes)));
    } else {
        m_remark->setText(task == Task::Drift ? tr("This Drift model gives each batch a verdict "
                                                   "and a share. The project plots them.")
                                              : tr("This Find model ranks the images. They join "
                                                   "the project, under a concept with its name."));
    }
}

void ApplyDialog::accept()
{
    const Result<> started =
        m_model->path().isEmpty() || m_folder->path().isEmpty()
            ? failure("Choose both a model and a folder of images.")
            : m_workspace->apply(m_model->path(), m_folder->path(),
                                 m_bySubfolder->isEnabled() && m_bySubfolder->isChecked());
    started ? QDialog::accept() : m_remark->setText(messageOf(started.error()));
}

} // namespace kindred
