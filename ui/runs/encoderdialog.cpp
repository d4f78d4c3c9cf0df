#include "ui/runs/encoderdialog.h"

#include "base/errors.h"
#include "ui/charts/look.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QRadioButton>
#include <QVBoxLayout>

namespace kindred {

EncoderDialog::EncoderDialog(TaskSession& session, QWidget* parent)
    : QDialog(parent), m_session(&session), m_fast(new QRadioButton), m_best(new QRadioButton),
      m_remark(plainLabel()), m_timing(session.project().jobs(), JobRunner::Lane::Heavy)
{
    setWindowTitle(tr("Fast or best"));
    m_fast->setObjectName("fast");
    m_best->setObjectName("best");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* layout = new QVBoxLayout(this);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_fast, m_best, m_remark, buttons}) {
        layout->addWidget(widget);
    }
    resize(520, 170);
    connect(buttons, &QDialogButtonBox::accepted, this, &EncoderDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

void EncoderDialog::offer()
{
    m_fast->setText(tr("&Fast: timing…"));
    m_best->setText(tr("&Best: timing…"));
    m_remark->setText(
        tr("Best finds more from the same picks, and can search by words. Each image is embedded "
           "once for either, your labels stay, and you can go on working meanwhile."));
    (m_session->settings().encoder.name == kBestEncoder ? m_best : m_fast)->setChecked(true);

    Pool* pool = &m_session->project().pool();
    pool->pause();
    m_timing.start<QList<EncoderOffer>>(
        [present = m_session->settings().encoder, images = pool->images(),
         hashes = &m_session->project().hashes()](const Job& job) {
            return offerEncoders(present, images, *hashes, job);
        },
        [this, pool](const Result<QList<EncoderOffer>>& offers) {
            showOffers(offers);
            pool->resume();
        });
    exec();
}

void EncoderDialog::showOffers(const Result<QList<EncoderOffer>>& offers)
{
    m_fast->setText(offers ? tr("&Fast: ") + offers->first().describeCost() : tr("&Fast"));
    m_best->setText(offers ? tr("&Best: ") + offers->last().describeCost() : tr("&Best"));
    if (!offers) {
        m_remark->setText(messageOf(offers.error()));
    }
}

void EncoderDialog::accept()
{
    RunSettings settings = m_session->settings();
    const EncoderChoice present = settings.encoder;
    settings.encoder = {m_best->isChecked() ? kBestEncoder : kFastEncoder,
                        {},
                        present.device,
                        present.preparation,
                        {},
                        present.detail};

    const Result<> taken = m_session->setSettings(settings);
    taken ? QDialog::accept() : m_remark->setText(messageOf(taken.error()));
}

} // namespace kindred
