"""Invented rules, each with a claim that keeps to it and a twin that does not.

Square brackets mark what a finding must point at: in the flawed claim, and in the evidence.
"""

from typing import NamedTuple


class Twins(NamedTuple):
    evidence: str | list[tuple[str, str]]  # The cited text, or roles and texts.
    faithful: str
    flawed: str


EXAMPLES = {
    "condition": [
        Twins(
            "Domestic flights may be booked without approval [where the total fare is below $500].",
            "You can book a domestic flight without approval if the fare is under $500.",
            "You can book [any] domestic flight without approval.",
        ),
        Twins(
            "[If the laptop is stolen], the company pays for a replacement.",
            "The firm pays to replace a stolen laptop.",
            "The firm pays to replace your laptop.",
        ),
        Twins(
            "[If the road is flooded] you may work from home.",
            "You can work from home when the road is flooded.",
            "You can work from home.",
        ),
        Twins(
            "Deposits are not refunded [unless the venue cancels].",
            "You won't get a deposit refunded, except when the venue calls it off.",
            "You won't get a deposit refunded.",
        ),
        Twins(
            "You may work abroad if your manager agrees [and the host country grants a visa].",
            "You can work overseas if your manager consents and that country gives you a visa.",
            "You can work overseas if your manager consents.",
        ),
        Twins(
            "We repay taxi fares [up to $40].",
            "Taxi fares are reimbursed, to a maximum of forty dollars.",
            "Taxi fares are reimbursed.",
        ),
        Twins(
            [
                ("sentence", "Guests may use the gym, [provided that a member signs them in]."),
                ("cited", "Guests may use the gym"),
            ],
            "Guests can use the gym so long as a member signs them in.",
            "Guests can use the gym.",
        ),
        Twins(
            [("lead_in", "[If you work night shifts], we repay:"), ("cited", "parking fees;")],
            "Night shift workers get their parking fees repaid.",
            "We repay parking fees.",
        ),
        Twins(
            "If a tenant pays the deposit, [and signs the inventory], the keys are released.",
            "Keys are released once a tenant has paid the deposit and signed the inventory.",
            "The keys are released if a tenant pays the deposit.",
        ),
        Twins(
            "Taxis may be hired without prior approval [where the fare is below $30].",
            "Taxis can be hired where the fare is under $30.",
            "Taxis can be hired without approval.",
        ),
    ],
    "exception": [
        Twins(
            [
                ("cited", "Flights may be booked without approval."),
                ("paragraph", "[This does not apply to travel charged to a client]."),
            ],
            "Flights can be booked without approval, apart from travel charged to a client.",
            "Flights can be booked without approval.",
        ),
        Twins(
            "Staff may borrow the van. [However, trainees need a second driver]. Keys are here.",
            "Staff can borrow the van, but trainees need a second driver.",
            "Staff can borrow the van.",
        ),
        Twins(
            [
                ("cited", "Hotels are repaid up to $200 a night."),
                ("paragraph", "[For interns, hotels are repaid up to $120 a night]."),
            ],
            "Hotels are repaid up to $200 a night, or $120 for interns.",
            "Hotels are repaid up to $200 a night.",
        ),
        Twins(
            [
                ("cited", "Unused leave is paid out under section 9."),
                ("reference", "[Payment of unused leave does not apply to agency workers]."),
            ],
            "Unused leave is paid out, though not to agency workers.",
            "Unused leave is paid out.",
        ),
    ],
    "figure": [
        Twins(
            "Send receipts [within thirty (30) days].",
            "Send receipts within 30 days.",
            "Send receipts [within sixty days].",
        ),
        Twins(
            "The cap is [$1,500].", "The cap is fifteen hundred dollars.", "The cap is [€1,500]."
        ),
        Twins("Notice is [two weeks].", "Notice is 14 days.", "Notice is [two months]."),
        Twins(
            "We reply in [five business days].",
            "They reply in 5 working days.",
            "They reply in [5 calendar days].",
        ),
        Twins(
            "A panel has [at least three members].",
            "A panel has three or more members.",
            "A panel has [no more than three] members.",
        ),
        Twins(
            "The scheme closes on [1 March 2031].",
            "The scheme closes on March 1st, 2031.",
            "The scheme closes on [2031-05-01].",
        ),
        Twins("Desks close at [4:30 p.m.]", "Desks close at 16:30.", "Desks close at [5 pm]."),
        Twins(
            "Badges are renewed [annually].",
            "Badges are renewed every twelve months.",
            "Badges are renewed [each quarter].",
        ),
        Twins(
            "Parcels arrive in [two days] by courier, and in six days by post.",
            "Parcels sent by courier arrive in two days.",
            "Parcels sent by courier arrive in [six days].",
        ),
        Twins("Late fees are charged.", "Late fees apply.", "Late fees of [12%] are charged."),
        Twins(
            "Refunds take [7-10 days].", "Refunds take seven to ten days.", "Refunds take [7 days]."
        ),
        Twins("The cap is [$5m].", "The cap is five million dollars.", "The cap is [$5]."),
    ],
    "modality": [
        Twins(
            "[Visitors may wear a badge].",
            "Visitors are allowed to wear a badge.",
            "Visitors [must] wear a badge.",
        ),
        Twins(
            "[Drivers shall report each accident].",
            "Drivers have to report each accident.",
            "Drivers [can] report each accident.",
        ),
        Twins(
            "[We recommend that you encrypt backups].",
            "You should encrypt backups.",
            "You are [required] to encrypt backups.",
        ),
        Twins(
            "[The bank may close dormant accounts].",
            "The bank could close dormant accounts.",
            "The bank [will] close dormant accounts.",
        ),
    ],
    "negation": [
        Twins(
            "[Parking fines are not reimbursed].",
            "Parking fines aren't repaid.",
            "[Parking fines are repaid].",
        ),
        Twins(
            "[Interns receive a travel pass].",
            "Interns get a travel pass.",
            "Interns [don’t] get a travel pass.",
        ),
        Twins(
            [("lead_in", "[You must not]:"), ("cited", "lend your badge to a colleague;")],
            "Lending your badge to a colleague is forbidden.",
            "[You can lend your badge to a colleague].",
        ),
        Twins(
            "[The fee is charged before the course starts].",
            "The fee is charged ahead of the course.",
            "The fee is charged [after] the course starts.",
        ),
        Twins(
            "Trains may be booked [without approval].",
            "You don't need approval to book a train.",
            "Trains can be booked [with approval].",
        ),
    ],
    "party": [
        Twins(
            "[The landlord must repair the boiler].",
            "The landlord has to fix the boiler.",
            "[The tenant] has to fix the boiler.",
        ),
        Twins(
            "[We will insure the goods].",
            "Northwind will insure the goods.",
            "[The customer] will insure the goods.",
        ),
        Twins(
            "[Send the form to payroll].",
            "Submit the form to payroll.",
            "Submit the form to your [manager].",
        ),
        Twins(
            "[Directors must approve expenses].",
            "Expenses have to be approved by a director.",
            "[Managers] must approve expenses.",
        ),
        Twins(
            "[Meters are read by the landlord].",
            "The landlord reads the meters.",
            "The [tenant] reads the meters.",
        ),
        Twins(
            "[The disclosing party shall label each drawing].",
            "The discloser has to label each drawing.",
            "[The receiving party] has to label each drawing.",
        ),
        Twins(
            "[Northwind may buy mailing lists from third parties].",
            "Northwind can buy mailing lists from a third party.",
            "[Third parties] may buy mailing lists from Northwind.",
        ),
        Twins(
            "[You may also cancel the booking].",
            "Guests can cancel the booking.",
            "[Your supervisor] can cancel the booking.",
        ),
        Twins(
            "[Drawings are lent with the lender's consent].",
            "Drawings are lent with the consent of the lender.",
            "Drawings are lent with the [borrower's] consent.",
        ),
        Twins(
            "[Spills are reported to the Harbour Safety Authority].",
            "Spills are reported to the HSA.",
            "Spills are reported to the [Coast Guard].",
        ),
    ],
    "scope": [
        Twins(
            "[Some training courses] are free.",
            "Certain training courses are free.",
            "[All] training courses are free.",
        ),
        Twins(
            "Mentors are offered to [permanent staff].",
            "Permanent employees are offered mentors.",
            "[Employees] are offered mentors.",
        ),
        Twins(
            "Staff can work from home.",
            "Employees may work from home.",
            "Staff can [always] work from home.",
        ),
        Twins(
            "The plan covers treatment, including dental care.",
            "The plan covers dental care.",
            "The plan covers [only] dental care.",
        ),
        Twins(
            "Employees [who have passed probation] can work remotely.",
            "After probation, staff can work remotely.",
            "Employees can work remotely.",
        ),
        Twins(
            "Business class is allowed [for overnight flights].",
            "You can fly business class overnight.",
            "Business class is allowed.",
        ),
        Twins(
            "We are not liable for delays [caused by storms].",
            "We aren't liable for storm delays.",
            "We aren't liable for delays.",
        ),
        Twins(
            "The depot may refuse any parcel [that leaks].",
            "The depot can refuse a leaking parcel.",
            "The depot can refuse a parcel.",
        ),
        Twins(
            "Staff must not use the printer [to run a lottery].",
            "Staff can't use the printer for a lottery.",
            "Staff can't use the printer.",
        ),
        Twins(
            "Wardens remove [unlabelled food].",
            "Food is removed by wardens when it is unlabelled.",
            "Wardens remove [food].",
        ),
        Twins(
            "Lockers are free, [but visitors may be charged a deposit].",
            "Lockers are free, though visitors might pay a deposit.",
            "Lockers are free.",
        ),
    ],
    "addition": [
        Twins(
            "Bicycles can be stored in the basement.",
            "You can keep a bicycle in the basement.",
            "Bicycles can be stored in the basement, [and mechanics inspect their brakes].",
        ),
    ],
}
