#include "ui/watch/watchdialog.h"

#include "base/errors.h"
#include "base/words.h"
#include "models/modelfolder.h"
#include "session/workspace.h"
#include "ui/charts/look.h"
#include "ui/widgets/pathfield.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace kindred {

WatchDialog::WatchDialog(Workspace& workspace, const QString& model, const QString& base,
                         QWidget* parent)
    : QDialog(parent), m_workspace(&workspace),
      m_model(new PathField("watchModel", base,
                            [this](const QString& start) {
                                return QFileDialog::getExistingDirectory(
                                    this, tr("Choose the model’s folder"), start);
                            })),
      m_folder(new PathField("watchFolder", base,
                             [this](const QString& start) {
                                 return QFileDialog::getExistingDirectory(
                                     this, tr("Choose the folder to watch"), start);
                             })),
      m_falseAlarms(new QLineEdit(countText(kDefaultImagesPerFalseAlarm))),
      m_silence(new QLineEdit), m_remark(plainLabel())
{
    setWindowTitle(tr("Watch a folder"));
    m_falseAlarms->setObjectName("falseAlarms");
    m_silence->setObjectName("silence");
    m_silence->setPlaceholderText(tr("never, or a time such as 10 min"));
    m_remark->setObjectName("watchRemark");
    m_remark->setAlignment(Qt::AlignTop);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText(tr("&Watch"));
    auto* form = new QFormLayout;
    form->addRow(tr("&Model"), m_model);
    form->addRow(tr("&Folder"), m_folder);
    form->addRow(tr("&Images for each false alarm, at least"), m_falseAlarms);
    form->addRow(tr("Alarm after a &silence of"), m_silence);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(m_remark, 1);
    layout->addWidget(buttons);
    resize(640, 220);

    connect(buttons, &QDialogButtonBox::accepted, this, &WatchDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_model, &PathField::changed, this, &WatchDialog::showModel);
    m_model->setPath(model);
    showModel();
    (model.isEmpty() ? m_model : m_folder)->setFocus();
}

void WatchDialog::showModel()
{
    const auto task = taskOfModel(m_model->path());
    m_falseAlarms->setEnabled(task != Task::Find);
    if (!task) {
        m_remark->setText(tr("A model is a folder that Export has written. It holds model.json."));
    } else {
        m_remark->setText(task == Task::Drift
                              ? tr("This Drift model flags odd images as they arrive, and raises "
                                   "an alarm when the stream changes.")
                              : tr("This model reports its hits as they arrive."));
    }
}

Result<> WatchDialog::startWatch()
{
    if (!taskOfModel(m_model->path()) || !QFileInfo(m_folder->path()).isDir()) {
        return failure("Choose both a model and a folder that exists.");
    }
    TRY_ASSIGN(const WatchSettings settings,
               WatchSettings::parse(m_falseAlarms->text(), m_silence->text()));
    TRY(m_workspace->project().isOpen() ? Result<>() : m_workspace->openEmpty(m_folder->path()));
    m_workspace->watch().start(m_model->path(), m_folder->path(), settings);
    return {};
}

void WatchDialog::accept()
{
    const Result<> started = startWatch();
    started ? QDialog::accept() : m_remark->setText(messageOf(started.error()));
}

} // namespace kindred
