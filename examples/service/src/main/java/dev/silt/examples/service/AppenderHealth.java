package dev.silt.examples.service;

import dev.silt.table.ingest.Appender;
import dev.silt.table.metrics.AppenderState;
import org.springframework.boot.actuate.info.Info;
import org.springframework.boot.actuate.info.InfoContributor;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.stereotype.Component;

/** An appender that is retrying should get no more traffic, but must not be restarted: it holds rows. A stopped one must be. */
@Component
class AppenderHealth extends ApplicationAvailabilityBean implements InfoContributor {
    private final Appender appender;

    AppenderHealth(Appender appender) {
        this.appender = appender;
    }

    @Override
    public ReadinessState getReadinessState() {
        return appender.state() == AppenderState.RUNNING ? super.getReadinessState() : ReadinessState.REFUSING_TRAFFIC;
    }

    @Override
    public LivenessState getLivenessState() {
        return appender.state() == AppenderState.STOPPED ? LivenessState.BROKEN : super.getLivenessState();
    }

    @Override
    public void contribute(Info.Builder info) {
        info.withDetail("appender", appender.state());
        appender.failure().ifPresent(failure -> info.withDetail("failure", failure.toString()));
    }
}
